package dev.headgate.live;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes the live rules and the blocks of the whole fleet. Every change is checked first, and is written to the audit
 * log in the same step; one of the rules makes a new release. Methods block, and throw
 * {@link dev.headgate.rule.ConfigException} for what is invalid,
 * {@link ConflictException} if {@code baseVersion} is not the latest, and {@link StoreException}.
 */
public abstract class Governance {
    /** How many blocks can be in force, keys and ranges together. */
    public static final int MOST_BLOCKS = 20_000;

    /** How many ranges one call can block or lift. */
    public static final int MOST_RANGES_AT_ONCE = 1_000;

    /** A block: of a {@code key} of a {@code rule}, in its text form, or else of an address {@code range}. */
    public record Block(
            @Nullable String rule,
            @Nullable String key,
            @Nullable String range,
            String author,
            String reason,
            Instant at,
            Instant until) {}

    protected Governance() {}

    /** The latest release that this node has heard of. Its version is 0 if nothing has been published. */
    public abstract Release latest();

    public abstract Release.Stage stageOf(Release release);

    /** The fields that were written for each rule in force and each canary, in YAML's words, with secrets as hashes. */
    public abstract Map<String, Map<String, String>> rulesInForce();

    /** Checks rules, and says what publishing them would change. */
    public abstract Diff diff(String rules, int canaryPercent);

    /** Says what going back to a version would change. */
    public abstract Diff diffTo(long version);

    /** Says what a version changed about the rules before it, with both laid over today's file and code. */
    public abstract Diff changesOf(long version);

    /** Replaces all live rules, for a part of the keys or for all, now or from a later time on. */
    public final Release publish(
            Signature by, long baseVersion, String rules, int canaryPercent, @Nullable Instant startsAt) {
        return publish(by, baseVersion, rules, canaryPercent, startsAt, null);
    }

    /** The same, with a time from which the earlier rules hold again. */
    public abstract Release publish(
            Signature by,
            long baseVersion,
            String rules,
            int canaryPercent,
            @Nullable Instant startsAt,
            @Nullable Instant endsAt);

    /**
     * Gives one key a limit of its own, at once. A canary or a schedule goes on, and the limit holds in it, beside it and
     * after it.
     *
     * @param key as under {@code overrides.keys}; a secret may stand as it is sent, and is stored as its hash
     * @param limit null takes the key's own limit away, also one of the file's
     */
    public abstract Release setLimit(Signature by, String rule, String key, @Nullable Long limit);

    /** Gives a canary more of the keys, or all, or starts a scheduled release now. */
    public abstract Release promote(Signature by, long baseVersion, int canaryPercent);

    /**
     * Undoes the latest release, whatever its stage, or goes back to the rules of an earlier version. An undo cannot be
     * undone by repeating it, so two people who both reach for it do not bring the bad rules back.
     */
    public abstract Release rollback(Signature by, @Nullable Long baseVersion, @Nullable Long toVersion);

    /**
     * Forgets a key's usage and ban in the whole fleet. An entry that starts with "not yet confirmed" is written first, so
     * no reset goes unrecorded. The returned entry follows it once the reset is done.
     */
    public abstract AuditEntry reset(Signature by, String rule, String keyText);

    /** Makes a rule refuse one of its keys, for a second to 366 days from now. It replaces an earlier block of the key. */
    public abstract AuditEntry blockKey(Signature by, String rule, String keyText, Duration duration);

    /** The same for addresses and CIDR ranges, all or none. Their HTTP requests and remote calls are refused. */
    public abstract AuditEntry blockRanges(Signature by, List<String> ranges, Duration duration);

    /** Ends the block of a key. Its usage and any ban stay. */
    public abstract AuditEntry liftKey(Signature by, String rule, String keyText);

    /** Ends the blocks of exactly these ranges, all or none. */
    public abstract AuditEntry liftRanges(Signature by, List<String> ranges);

    /** The blocks in force on this node, newest first. */
    public abstract List<Block> blocks();

    /** Up to 20 releases whose versions are below {@code before}, newest first. */
    public abstract List<Release> history(long before);

    /** A page of the audit log, newest first. */
    public abstract List<AuditEntry> audit(int skip, int limit);
}
