package dev.headgate.internal.live;

import static dev.headgate.internal.live.Store.await;

import dev.headgate.internal.engine.KeyView;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Diff;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Release.Stage;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Hands each change to its editor, and reads the history and the audit log. */
final class AuditedGovernance extends Governance {
    private static final int HISTORY_PAGE = 20;
    private static final String UNCONFIRMED = "not yet confirmed: ";

    private final LiveRules live;
    private final Store store;
    private final Reviewer reviewer;
    private final BiFunction<String, String, KeyView> keys;
    private final BlockList blocks;
    private final BlockEditor editor;
    private final ReleaseEditor releases;
    private final PendingEntries pending;

    AuditedGovernance(
            LiveRules live,
            BlockList blocks,
            Store store,
            PendingEntries pending,
            Reviewer reviewer,
            BiFunction<String, String, KeyView> keys) {
        this.live = live;
        this.store = store;
        this.reviewer = reviewer;
        this.keys = keys;
        this.blocks = blocks;
        this.pending = pending;
        this.releases = new ReleaseEditor(live, store, reviewer);
        this.editor = new BlockEditor(blocks, keys);
    }

    @Override
    public Release latest() {
        return live.latest();
    }

    @Override
    public Stage stageOf(Release release) {
        return release.stage(live.now());
    }

    @Override
    public Map<String, Map<String, String>> rulesInForce() {
        return reviewer.inForce();
    }

    @Override
    public Diff diff(String rules, int canaryPercent) {
        return releases.diff(RuleText.of(rules), canaryPercent);
    }

    @Override
    public Diff diffTo(long version) {
        return releases.diff(releases.rulesOf(version), Release.ALL_KEYS);
    }

    @Override
    public Diff changesOf(long version) {
        return releases.changesOf(version);
    }

    @Override
    public Release publish(
            Signature by,
            long baseVersion,
            String rules,
            int canaryPercent,
            @Nullable Instant startsAt,
            @Nullable Instant endsAt) {
        return releases.publish(by, baseVersion, RuleText.of(rules), canaryPercent, startsAt, endsAt);
    }

    @Override
    public Release setLimit(Signature by, String rule, String key, @Nullable Long limit) {
        return releases.setLimit(by, rule, key, limit);
    }

    @Override
    public Release promote(Signature by, long baseVersion, int canaryPercent) {
        return releases.promote(by, baseVersion, canaryPercent);
    }

    @Override
    public Release rollback(Signature by, @Nullable Long baseVersion, @Nullable Long toVersion) {
        return releases.rollback(by, baseVersion, toVersion);
    }

    /** A reset and the log are on different shards, so it has an entry before and one after. The dashboard pairs them. */
    @Override
    public AuditEntry reset(Signature by, String rule, String keyText) {
        KeyView key = keys.apply(rule, keyText);
        var entry = LiveRules.entry(live.now(), by, Action.RESET, null, "key \"" + key.text() + "\" of " + rule);
        // A frozen Redis runs what it was sent once it thaws, so it gets only a read.
        await(store.audit(0, 1));
        await(store.append(LiveRules.entry(entry.at(), by, Action.RESET, null, UNCONFIRMED + entry.summary())));
        try {
            await(key.reset());
        } catch (StoreException e) {
            throw new StoreException(
                    "Redis did not confirm the reset, so other nodes may still refuse the key. Reset it again.");
        }
        // The reset is done, so a slow log is no failure.
        pending.add(entry)
                .copy()
                .completeOnTimeout(null, Store.LONGEST_WAIT_SECONDS, TimeUnit.SECONDS)
                .join();
        return entry;
    }

    @Override
    public AuditEntry blockKey(Signature by, String rule, String keyText, Duration duration) {
        return editor.blockKey(by, rule, keyText, duration);
    }

    @Override
    public AuditEntry blockRanges(Signature by, List<String> ranges, Duration duration) {
        return editor.blockRanges(by, ranges, duration);
    }

    @Override
    public AuditEntry liftKey(Signature by, String rule, String keyText) {
        return editor.liftKey(by, rule, keyText);
    }

    @Override
    public AuditEntry liftRanges(Signature by, List<String> ranges) {
        return editor.liftRanges(by, ranges);
    }

    @Override
    public List<Block> blocks() {
        return blocks.inForce();
    }

    @Override
    public List<Release> history(long before) {
        return Json.readAll(await(store.releases(before, HISTORY_PAGE)), Release.class);
    }

    @Override
    public List<AuditEntry> audit(int skip, int limit) {
        return Json.readAll(await(store.audit(skip, limit)), AuditEntry.class);
    }
}
