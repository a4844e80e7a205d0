package dev.headgate.internal.live;

import static dev.headgate.internal.live.Store.await;
import static dev.headgate.live.Release.ALL_KEYS;

import dev.headgate.internal.engine.KeyView;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.ConflictException;
import dev.headgate.live.Diff;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Release.Stage;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks each change, and stores it with its audit entry in one step. */
final class AuditedGovernance extends Governance {
    private static final int HISTORY_PAGE = 20;
    /** A start time further back than this is a slip of the time zone rather than a slow editor. */
    private static final Duration JUST_PAST = Duration.ofMinutes(5);

    /** A release to be. Its rules replace {@code from}, and {@code baseRules} is what a rollback would bring back. */
    private record Draft(
            Action action,
            String from,
            String rules,
            String baseRules,
            int percent,
            @Nullable Instant startsAt) {}

    private final LiveRules live;
    private final Store store;
    private final Reviewer reviewer;
    private final BiFunction<String, String, KeyView> keys;
    private final BlockList blocks;
    private final BlockEditor editor;

    AuditedGovernance(
            LiveRules live,
            BlockList blocks,
            Store store,
            Reviewer reviewer,
            BiFunction<String, String, KeyView> keys) {
        this.live = live;
        this.store = store;
        this.reviewer = reviewer;
        this.keys = keys;
        this.blocks = blocks;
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
        Release head = head(null);
        Diff diff = reviewer.review(head.version(), head.settled(live.now()), rules, canaryPercent);
        List<String> warnings = new ArrayList<>(diff.warnings());
        if (stageOf(head) != Stage.FULL) {
            warnings.add(
                    "This takes the place of version " + head.version() + ", which is not yet in force for all keys.");
        }
        return new Diff(diff.baseVersion(), diff.changes(), warnings);
    }

    @Override
    public Release publish(
            Signature by, long baseVersion, String rules, int canaryPercent, @Nullable Instant startsAt) {
        Release head = head(baseVersion);
        if (startsAt != null && startsAt.isBefore(live.now().minus(JUST_PAST))) {
            throw new ConfigException("startsAt: " + startsAt + " has passed; leave it out to start now");
        }
        if (startsAt != null && stageOf(head) == Stage.CANARY) {
            throw new ConflictException(
                    "A canary is running. Promote it or roll it back before you schedule a change.");
        }
        String settled = head.settled(live.now());
        return commit(by, head, new Draft(Action.PUBLISH, settled, rules, settled, canaryPercent, startsAt));
    }

    @Override
    public Release promote(Signature by, long baseVersion, int canaryPercent) {
        Release head = head(baseVersion);
        if (stageOf(head) == Stage.FULL) {
            throw new ConflictException("There is no canary and no scheduled release to promote.");
        }
        if (stageOf(head) == Stage.CANARY && canaryPercent <= head.canaryPercent()) {
            throw new ConfigException("canaryPercent: must be more than the present " + head.canaryPercent());
        }
        String base = head.baseRules();
        return commit(by, head, new Draft(Action.PROMOTE, base, head.rules(), base, canaryPercent, null));
    }

    @Override
    public Release rollback(Signature by, @Nullable Long baseVersion, @Nullable Long toVersion) {
        Release head = head(baseVersion);
        if (toVersion != null) {
            String settled = head.settled(live.now());
            return commit(by, head, new Draft(Action.ROLLBACK, settled, rulesOf(toVersion), settled, ALL_KEYS, null));
        }
        String base = head.baseRules();
        if (stageOf(head) == Stage.FULL && head.rules().equals(base)) {
            throw new ConflictException("The latest release has nothing to undo. Name a version to go back to.");
        }
        return commit(by, head, new Draft(Action.ROLLBACK, head.rules(), base, base, ALL_KEYS, null));
    }

    @Override
    public AuditEntry reset(Signature by, String rule, String keyText) {
        KeyView key = keys.apply(rule, keyText);
        var entry = LiveRules.entry(live.now(), by, Action.RESET, null, "key \"" + key.text() + "\" of " + rule);
        await(store.append(entry));
        await(key.reset());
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

    private String rulesOf(long version) {
        if (version == 0) {
            return RuleText.NONE;
        }
        return Json.readAll(await(store.releases(version + 1, 1)), Release.class).stream()
                .filter(release -> release.version() == version)
                .findFirst()
                .orElseThrow(() -> new ConfigException("toVersion: version " + version + " is not in the history"))
                .rules();
    }

    private Release head(@Nullable Long baseVersion) {
        await(live.catchUp());
        Release head = live.latest();
        if (baseVersion != null && baseVersion != head.version()) {
            String author = head.version() == 0 ? "" : ", by " + Words.quote(head.author());
            throw new ConflictException("The latest version is " + head.version() + author + ", not " + baseVersion
                    + ". Look at it, and make your change again.");
        }
        return head;
    }

    private Release commit(Signature by, Release head, Draft draft) {
        Diff diff = reviewer.review(head.version(), draft.from(), draft.rules(), draft.percent());
        Instant at = Instant.ofEpochMilli(Math.max(live.now().toEpochMilli(), head.stamp() + 1));
        Instant wanted = draft.startsAt();
        Instant startsAt = wanted == null || wanted.isBefore(at) ? at : wanted.truncatedTo(ChronoUnit.MILLIS);
        long version = head.version() + 1;
        var release = new Release(
                Json.FORMAT,
                version,
                draft.action(),
                by.author(),
                by.reason(),
                at,
                startsAt,
                draft.percent(),
                draft.rules(),
                draft.baseRules());
        String summary = (startsAt.equals(at) ? "" : "from " + startsAt + ", ")
                + (draft.percent() == ALL_KEYS ? "" : "for " + draft.percent() + "% of keys, ")
                + Reviewer.summary(diff.changes());
        if (!await(store.commit(head.stamp(), release, LiveRules.entry(at, by, draft.action(), version, summary)))) {
            throw new ConflictException("Someone else has just changed the rules. Look at them, and try again.");
        }
        live.adopt(release);
        return release;
    }
}
