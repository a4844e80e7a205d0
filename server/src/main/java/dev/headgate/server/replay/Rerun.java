package dev.headgate.server.replay;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Mode;
import dev.headgate.config.Settings;
import dev.headgate.http.Phase;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.http.RequestVisit;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Offline;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Decides logged requests once more, on one node with no Redis, and keeps a record of each rule's keys. */
final class Rerun {
    private static final int FEWEST_LINES_PER_SWEEP = 1_000;

    private record Met(RuleRecord rule, KeyRecord key) {}

    private final LogClock clock;
    private final Offline limiter;
    private final Map<String, RuleRecord> records = new LinkedHashMap<>();
    private final Map<String, Tally> tallies = new HashMap<>();
    private final Map<String, Long> shadowed = new HashMap<>();
    private long now;
    private long openKeys;
    private long linesUntilSweep;
    private int waiting;

    final long firstNanos;
    long requests;
    long limited;
    long queued;
    long foldedEarly;
    boolean wholeSeconds = true;

    Rerun(ConfigFile config, long firstNanos, int top, Predicate<String> logged) {
        this.firstNanos = firstNanos;
        clock = new LogClock(firstNanos);
        Settings.Builder settings = config.settings().toBuilder();
        // A log has the user where a gateway had a header.
        if (!logged.test(config.settings().dimensions().getOrDefault(By.USER, Settings.PRINCIPAL))) {
            settings.dimension(By.USER, Settings.PRINCIPAL);
        }
        limiter = Offline.of(settings.build(), config.rules(), clock);
        limiter.engine().rules().tallies().forEach(tally -> tallies.put(tally.rule(), tally));
        limiter.engine().rules().all().stream()
                .filter(rule -> !rule.rule().paths().isEmpty())
                .flatMap(rule -> rule.rule().expand().stream())
                .forEach(part -> records.put(part.name(), new RuleRecord(part, top)));
    }

    Offline limiter() {
        return limiter;
    }

    long lastNanos() {
        return now;
    }

    /** Takes the lines in the order of their times. */
    void decide(LogLine entry) {
        now = entry.epochNanos();
        requests++;
        wholeSeconds &= now % TimeUnit.SECONDS.toNanos(1) == 0;
        passTime(now);
        RequestVisit visit = limiter.http().begin(entry, null);
        if (visit.isOpen()) {
            List<Met> met = new ArrayList<>(4);
            visit.keys((rule, key) -> met.add(note(rule, key, entry.status())));
            decide(visit, Phase.ADDRESS, met, entry.status());
            makeRoom();
        }
    }

    /** Lets the queues run out, and returns the complete records. */
    Collection<RuleRecord> finish() {
        passTime(Long.MAX_VALUE);
        for (RuleRecord record : records.values()) {
            while (record.openKeys() > 0) {
                record.closeOldest();
            }
        }
        return records.values();
    }

    private void passTime(long until) {
        boolean timerRan = true;
        while (waiting > 0 && timerRan) {
            timerRan = clock.runNext(until);
        }
        clock.jumpTo(now);
        // Sweeping in proportion to the keys keeps its cost for each line constant.
        if (--linesUntilSweep <= 0 && waiting == 0) {
            clock.catchUp();
            linesUntilSweep = Math.max(FEWEST_LINES_PER_SWEEP, limiter.engine().trackedKeys() / 2);
        }
    }

    private Met note(Rule rule, Object key, int status) {
        RuleRecord record = Objects.requireNonNull(records.get(rule.name()));
        int before = record.openKeys();
        KeyRecord noted = record.note(key, now, status);
        openKeys += record.openKeys() - before;
        return new Met(record, noted);
    }

    private void makeRoom() {
        for (; openKeys > limiter.settings().maxKeys(); openKeys--, foldedEarly++) {
            Collections.max(records.values(), Comparator.comparingInt(RuleRecord::openKeys))
                    .closeOldest();
        }
    }

    /** One phase at a time, so that what a shadow rule did is read before another request is decided. */
    private void decide(RequestVisit visit, Phase phase, List<Met> met, int status) {
        var decided = visit.decide(phase, null, (queues, longest) -> Runnable::run);
        if (decided.isDone()) {
            accept(visit, met, status);
            return;
        }
        queued++;
        waiting++;
        var _ = decided.thenRun(() -> {
            waiting--;
            accept(visit, met, status);
        });
    }

    private void accept(RequestVisit visit, List<Met> met, int status) {
        Rule obstacle = visit.rejectedBy();
        for (Met each : met) {
            Rule rule = each.rule.rule;
            if (rule.mode() == Mode.SHADOW ? wouldHaveRejected(rule) : rule.equals(obstacle)) {
                each.key.limited++;
                each.rule.limited += rule.mode() == Mode.SHADOW ? 1 : 0;
            }
        }
        if (obstacle != null) {
            // Counted apart from the keys, since a request that lacks its key has none.
            Objects.requireNonNull(records.get(obstacle.name())).limited++;
            limited++;
        }
        if (visit.isOpen()) {
            decide(visit, Phase.ALL, met, status);
        } else {
            visit.finish(status);
        }
    }

    /** A shadow rule leaves no trace in a decision, but it does in its tally. */
    private boolean wouldHaveRejected(Rule rule) {
        long total = Objects.requireNonNull(tallies.get(rule.name())).count(Tally.Event.SHADOWED);
        return total > Objects.requireNonNullElse(shadowed.put(rule.name(), total), 0L);
    }
}
