package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.internal.live.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Merges the pulses of all nodes. */
final class Pulses {
    private static final int PERIODS_TO_SILENCE = 4;
    private static final int MOST_REJECTIONS = 500;

    /** What a node says of itself in each period. Every list in it has a bound. */
    record Pulse(
            int format,
            Status node,
            List<Series> traffic,
            List<Trial> canary,
            List<HotKey> hotKeys,
            List<RejectedKey> rejections) {}

    private record Heard(Pulse pulse, long ageMillis) {
        /** Ages come from the master's clock, so the nodes' clocks need not agree. A pulse may be half a period late. */
        int periodsMissed() {
            return (int) Math.max(0, (ageMillis - Monitor.PERIOD_MILLIS / 2) / Monitor.PERIOD_MILLIS);
        }
    }

    private Pulses() {}

    static Overview merge(Pulse own, List<Board.Posting> postings, @Nullable String problem) {
        List<Heard> all = new ArrayList<>();
        postings.forEach(posting -> Json.readAll(List.of(posting.pulse()), Pulse.class)
                .forEach(pulse -> all.add(new Heard(pulse, posting.ageMillis()))));
        all.removeIf(heard -> heard.pulse.node.id().equals(own.node.id()));
        all.add(new Heard(own, 0));
        List<Status> nodes = new ArrayList<>();
        Map<String, Series> traffic = new TreeMap<>();
        Map<String, Trial> canary = new TreeMap<>();
        Map<List<String>, Double> rates = new HashMap<>();
        for (Heard heard : all) {
            Pulse pulse = heard.pulse();
            boolean silent = heard.periodsMissed() >= PERIODS_TO_SILENCE;
            nodes.add(silent ? pulse.node().silent() : pulse.node());
            pulse.traffic()
                    .forEach(series ->
                            traffic.merge(series.rule(), shifted(series, heard.periodsMissed()), Pulses::sum));
            if (pulse.node().version() == own.node().version()) {
                pulse.canary().forEach(trial -> canary.merge(trial.rule(), trial, Trial::plus));
            }
            if (!silent) {
                pulse.hotKeys()
                        .forEach(hot -> rates.merge(List.of(hot.rule(), hot.key()), hot.perSecond(), Double::sum));
            }
        }
        nodes.sort(Comparator.comparing(Status::region).thenComparing(Status::id));
        return new Overview(
                Monitor.PERIOD_MILLIS,
                problem,
                nodes,
                List.copyOf(traffic.values()),
                List.copyOf(canary.values()),
                hottest(rates),
                all.stream()
                        .flatMap(heard -> heard.pulse().rejections().stream())
                        .sorted(Comparator.comparing(RejectedKey::at).reversed())
                        .limit(MOST_REJECTIONS)
                        .toList());
    }

    private static List<HotKey> hottest(Map<List<String>, Double> rates) {
        return rates.entrySet().stream()
                .map(rate -> new HotKey(rate.getKey().get(0), rate.getKey().get(1), rate.getValue()))
                .sorted(Comparator.comparingDouble(HotKey::perSecond).reversed().thenComparing(HotKey::rule))
                .limit(HotKeys.SHOWN)
                .toList();
    }

    private static Series shifted(Series series, int periods) {
        return new Series(series.rule(), shifted(series.allowed(), periods), shifted(series.rejected(), periods));
    }

    private static List<Long> shifted(List<Long> counts, int periods) {
        return IntStream.range(periods, periods + Traffic.PERIODS)
                .mapToObj(i -> i < counts.size() ? counts.get(i) : Long.valueOf(0))
                .toList();
    }

    private static Series sum(Series one, Series other) {
        return new Series(one.rule(), sum(one.allowed(), other.allowed()), sum(one.rejected(), other.rejected()));
    }

    private static List<Long> sum(List<Long> one, List<Long> other) {
        return IntStream.range(0, Traffic.PERIODS)
                .mapToObj(i -> one.get(i) + other.get(i))
                .toList();
    }
}
