package dev.headgate.live;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes the live rules of the whole fleet. Every change is checked first, makes a new release, and is written to the
 * audit log in the same step. Methods block, and throw {@link dev.headgate.rule.ConfigException} for what is invalid,
 * {@link ConflictException} if {@code baseVersion} is not the latest, and {@link StoreException}.
 */
public abstract class Governance {
    protected Governance() {}

    /** The latest release that this node has heard of. Its version is 0 if nothing has been published. */
    public abstract Release latest();

    public abstract Release.Stage stageOf(Release release);

    /** The fields that were written for each rule in force and each canary, in YAML's words, with secrets as hashes. */
    public abstract Map<String, Map<String, String>> rulesInForce();

    /** Checks rules, and says what publishing them would change. */
    public abstract Diff diff(String rules, int canaryPercent);

    /** Replaces all live rules, for a part of the keys or for all, now or from a later time on. */
    public abstract Release publish(
            Signature by, long baseVersion, String rules, int canaryPercent, @Nullable Instant startsAt);

    /** Gives a canary more of the keys, or all, or starts a scheduled release now. */
    public abstract Release promote(Signature by, long baseVersion, int canaryPercent);

    /**
     * Undoes the latest release, whatever its stage, or goes back to the rules of an earlier version. An undo cannot be
     * undone by repeating it, so two people who both reach for it do not bring the bad rules back.
     */
    public abstract Release rollback(Signature by, @Nullable Long baseVersion, @Nullable Long toVersion);

    /** Forgets a key's usage and ban in the whole fleet. The entry is written first, so no reset goes unrecorded. */
    public abstract AuditEntry reset(Signature by, String rule, String keyText);

    /** Up to 20 releases whose versions are below {@code before}, newest first. */
    public abstract List<Release> history(long before);

    /** A page of the audit log, newest first. */
    public abstract List<AuditEntry> audit(int skip, int limit);
}
