package dev.headgate.internal.live;

import static dev.headgate.internal.live.Store.await;
import static dev.headgate.live.Release.ALL_KEYS;

import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Action;
import dev.headgate.live.ConflictException;
import dev.headgate.live.Diff;
import dev.headgate.live.Diff.Change;
import dev.headgate.live.Release;
import dev.headgate.live.Release.Stage;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks each change of the live rules, and stores it with its audit entry in one step. */
final class ReleaseEditor {
    /** A start time further back than this is a slip of the time zone rather than a slow editor. */
    private static final Duration JUST_PAST = Duration.ofMinutes(5);

    /** A release to be. It has a start only if that is still to come. */
    private record Draft(
            Action action,
            RuleText rules,
            RuleText base,
            int percent,
            @Nullable Instant startsAt,
            @Nullable Instant endsAt) {
        String terms() {
            return Summaries.terms(startsAt, endsAt, percent);
        }
    }

    /** A release at one moment, so that a start or an end in the middle of a change cannot split it. */
    private record Head(Release release, Instant now) {
        Stage stage() {
            return release.stage(now);
        }

        RuleText settled() {
            return RuleText.settled(release, now);
        }

        /** Whether it has yet to start, to reach all keys or to end. */
        boolean pending() {
            return stage() != Stage.ENDED && (stage() != Stage.FULL || release.endsAt() != null);
        }

        /** What a later release falls back to. Rules that have an end never are that, or they would outlast it. */
        RuleText lasting() {
            return pending() ? RuleText.baseOf(release) : settled();
        }
    }

    private final LiveRules live;
    private final Store store;
    private final Reviewer reviewer;

    ReleaseEditor(LiveRules live, Store store, Reviewer reviewer) {
        this.live = live;
        this.store = store;
        this.reviewer = reviewer;
    }

    Diff diff(RuleText rules, int percent) {
        Head head = head(null);
        Diff diff = reviewer.review(head.release.version(), head.settled(), rules, percent);
        List<String> warnings = new ArrayList<>(diff.warnings());
        Stream.ofNullable(displaced(head)).forEach(loss -> warnings.add("This " + loss + "."));
        if (rules.merges() && !head.settled().merges() && !reviewer.meansTheSameEitherWay(head.settled())) {
            warnings.add("The live rules so far replace the overrides or exemptions under them, and these join them."
                    + " To keep one away, write 'name: off'.");
        }
        return new Diff(diff.baseVersion(), diff.changes(), warnings);
    }

    Diff changesOf(long version) {
        List<Release> pair = stored(version, 2);
        Release release = pair.get(0);
        RuleText base = RuleText.baseOf(release);
        if (pair.size() == 1 || pair.get(1).version() != version - 1) {
            RuleText before = version == 1 ? RuleText.NONE : base;
            return new Diff(version - 1, reviewer.changes(before, RuleText.of(release)), List.of());
        }
        var earlier = new Head(pair.get(1), release.at());
        if (Summaries.carriesOn(release)) {
            return new Diff(version - 1, carried(earlier, base, RuleText.of(release)), List.of());
        }
        String loss = release.action() == Action.PROMOTE ? null : displaced(earlier);
        return new Diff(
                version - 1,
                reviewer.changes(earlier.settled(), RuleText.of(release)),
                loss == null ? List.of() : List.of("It " + loss + "."));
    }

    Release publish(
            Signature by,
            long baseVersion,
            RuleText rules,
            int percent,
            @Nullable Instant startsAt,
            @Nullable Instant endsAt) {
        Head head = head(baseVersion);
        if (startsAt != null && startsAt.isBefore(head.now.minus(JUST_PAST))) {
            throw new ConfigException("startsAt: " + startsAt + " has passed; leave it out to start now");
        }
        Instant start = startsAt == null || !startsAt.isAfter(head.now) ? null : inMillis(startsAt);
        Instant end = endsAt == null ? null : inMillis(endsAt);
        if (end != null && !end.isAfter(start == null ? head.now : start)) {
            throw new ConfigException("endsAt: " + end + (start == null ? " has passed" : " is not after the start"));
        }
        if (startsAt != null && head.stage() == Stage.CANARY) {
            throw new ConflictException(
                    "A canary is running. Promote it or roll it back before you schedule a change.");
        }
        if (head.stage() == Stage.FULL && head.pending() && (start != null || percent < ALL_KEYS)) {
            throw new ConflictException("Version " + head.release.version() + " holds until " + head.release.endsAt()
                    + ". A schedule or a canary would end it now, so wait for that, or roll it back first.");
        }
        List<Change> changes = reviewed(head.settled(), rules, percent);
        if (head.stage() == Stage.SCHEDULED) {
            requireNoSlip(head.release, rules, startsAt, end);
        }
        if (end != null && sameInEffect(head.lasting(), rules)) {
            throw new ConfigException("endsAt: these rules would also hold after their end, so it would change nothing."
                    + " Publish the rules that are to follow, with that time as startsAt.");
        }
        var draft = new Draft(Action.PUBLISH, rules, head.lasting(), percent, start, end);
        return commit(by, head, draft, summary(null, displaced(head), draft, changes));
    }

    /** Refuses what looks meant to join a waiting release, since it would take its place. */
    private void requireNoSlip(Release waiting, RuleText rules, @Nullable Instant start, @Nullable Instant end) {
        boolean sameRules = sameInEffect(RuleText.of(waiting), rules);
        String loss = "That would cancel version " + waiting.version() + ", which starts at " + waiting.startsAt();
        if (!sameRules && start != null && !inMillis(start).equals(waiting.startsAt())) {
            throw new ConflictException(loss + ". There is one schedule at a time, and a sale is one release with both"
                    + " startsAt and endsAt. To drop the waiting one, roll it back first.");
        }
        if (sameRules && start == null && end != null) {
            throw new ConflictException(loss + ", and start its rules now. To give it an end, give startsAt again too."
                    + " To start it now, promote it.");
        }
    }

    /** Rules that this node does not have may differ on another. */
    private boolean sameInEffect(RuleText one, RuleText other) {
        return one.equals(other)
                || (reviewer.changes(one, other).isEmpty() && reviewer.knowsAllOf(one) && reviewer.knowsAllOf(other));
    }

    Release promote(Signature by, long baseVersion, int percent) {
        Head head = head(baseVersion);
        if (head.stage() != Stage.CANARY && head.stage() != Stage.SCHEDULED) {
            throw new ConflictException("There is no canary and no scheduled release to promote.");
        }
        if (head.stage() == Stage.CANARY && percent <= head.release.canaryPercent()) {
            throw new ConfigException("canaryPercent: must be more than the present " + head.release.canaryPercent());
        }
        var draft = new Draft(
                Action.PROMOTE, RuleText.of(head.release), head.lasting(), percent, null, head.release.endsAt());
        return commit(by, head, draft, summary(null, null, draft, reviewed(draft.base, draft.rules, percent)));
    }

    Release rollback(Signature by, @Nullable Long baseVersion, @Nullable Long toVersion) {
        Head head = head(baseVersion);
        RuleText rules = toVersion == null ? RuleText.baseOf(head.release) : rulesOf(toVersion);
        if (toVersion == null && !head.pending() && head.settled().equals(rules)) {
            throw new ConflictException("The latest release has nothing to undo. Name a version to go back to.");
        }
        String step = toVersion != null
                ? "back to version " + toVersion
                : head.pending() ? null : "undoes version " + head.release.version();
        var draft = new Draft(Action.ROLLBACK, rules, toVersion == null ? rules : head.lasting(), ALL_KEYS, null, null);
        return commit(
                by, head, draft, summary(step, displaced(head), draft, reviewed(head.settled(), rules, ALL_KEYS)));
    }

    /** A release that is under way goes on, with the limit on both of its sides. */
    Release setLimit(Signature by, String rule, String key, @Nullable Long limit) {
        var change = new KeyLimit(reviewer, rule, key, limit);
        Head head = head(null);
        RuleText before = head.pending() ? RuleText.of(head.release) : head.settled();
        if (Stream.of(before, head.lasting())
                .allMatch(side -> reviewer.preview(side).named(rule) == null)) {
            throw new ConfigException("rule: no rule is named " + Words.quote(rule));
        }
        RuleText rules = change.writeInto(before);
        if (!head.pending()) {
            var draft = new Draft(Action.PUBLISH, rules, before, ALL_KEYS, null, null);
            return commit(by, head, draft, Summaries.of(reviewed(before, rules, ALL_KEYS)));
        }
        var draft = new Draft(
                Action.PUBLISH,
                rules,
                change.writeInto(head.lasting()),
                head.release.canaryPercent(),
                head.stage() == Stage.SCHEDULED ? head.release.startsAt() : null,
                head.release.endsAt());
        reviewed(draft.base, rules, draft.percent);
        return commit(
                by, head, draft, Summaries.carryingOn(carried(head, draft.base, rules), head.release, draft.terms()));
    }

    /** What differs on the side of a release that is in force, or else on its other side. */
    private List<Change> carried(Head head, RuleText base, RuleText rules) {
        List<Change> ofBase = head.stage() == Stage.FULL ? List.of() : reviewer.changes(head.lasting(), base);
        return ofBase.isEmpty() ? reviewer.changes(RuleText.of(head.release), rules) : ofBase;
    }

    RuleText rulesOf(long version) {
        return version == 0 ? RuleText.NONE : RuleText.of(stored(version, 1).get(0));
    }

    /** A version, and then those before it. */
    private List<Release> stored(long version, int count) {
        List<Release> releases = Json.readAll(await(store.releases(version + 1, count)), Release.class);
        if (releases.isEmpty() || releases.get(0).version() != version) {
            throw new ConfigException("version " + version + " is not in the history");
        }
        return releases;
    }

    private Head head(@Nullable Long baseVersion) {
        await(live.catchUp());
        Release head = live.latest();
        if (baseVersion != null && baseVersion != head.version()) {
            String author = head.version() == 0 ? "" : ", by " + Words.quote(head.author());
            throw new ConflictException("The latest version is " + head.version() + author + ", not " + baseVersion
                    + ". Look at it, and make your change again.");
        }
        return new Head(head, live.now());
    }

    private List<Change> reviewed(RuleText before, RuleText after, int percent) {
        return reviewer.review(0, before, after, percent).changes();
    }

    private @Nullable String displaced(Head head) {
        List<Change> ofCanary =
                head.stage() == Stage.CANARY ? reviewer.changes(head.settled(), RuleText.of(head.release)) : List.of();
        return Summaries.displaced(head.release, head.now, ofCanary);
    }

    private static String summary(@Nullable String step, @Nullable String loss, Draft draft, List<Change> changes) {
        boolean onlyLoss = loss != null && changes.isEmpty() && draft.terms().isEmpty();
        return Stream.of(step, loss, onlyLoss ? null : draft.terms() + Summaries.of(changes))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("; "));
    }

    private Release commit(Signature by, Head head, Draft draft, String summary) {
        Instant at = Instant.ofEpochMilli(Math.max(head.now.toEpochMilli(), head.release.stamp() + 1));
        Instant startsAt = Objects.requireNonNullElse(draft.startsAt, at);
        // A node of 0.1.0 must leave alone what it would take for something else.
        boolean baseHolds = draft.startsAt != null || draft.percent < ALL_KEYS;
        boolean plain = draft.endsAt == null
                && !startsAt.isBefore(at)
                && reviewer.readsAlikeWithoutMerging(draft.rules)
                && (!baseHolds || reviewer.readsAlikeWithoutMerging(draft.base));
        var entry = LiveRules.entry(at, by, draft.action, head.release.version() + 1, summary);
        var release = new Release(
                plain ? Json.FORMAT : Json.NEWEST_RELEASE_FORMAT,
                head.release.version() + 1,
                draft.action,
                by.author(),
                by.reason(),
                at,
                startsAt,
                draft.endsAt,
                draft.percent,
                draft.rules.yaml(),
                draft.base.yaml(),
                draft.rules.merges(),
                draft.base.merges(),
                entry.summary());
        if (!await(store.commit(head.release.stamp(), release, entry))) {
            throw new ConflictException("Someone else has just changed the rules. Look at them, and try again.");
        }
        live.adopt(release);
        return release;
    }

    private static Instant inMillis(Instant time) {
        return time.truncatedTo(ChronoUnit.MILLIS);
    }
}
