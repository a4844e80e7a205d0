package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Overview.Capacity;
import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.internal.live.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pulses of all nodes, at one moment. All times are the master's, so the nodes' clocks need not agree. */
final class Pulses {
    private static final int PERIODS_TO_SILENCE = 4;
    private static final int MOST_REJECTIONS = 500;
    private static final List<Long> NOTHING = Collections.nCopies(Traffic.PERIODS, 0L);
    private static final Series NO_REQUESTS = new Series("", NOTHING, NOTHING);

    /** Rejections are samples and come with pulses, so one that is this old may be the latest of a flood. */
    private static final long RECENT_MILLIS = 3L * Monitor.PERIOD_MILLIS;

    private record Heard(Pulse pulse, long at, boolean left) {
        /** Less than a second is taken for the pulse's way, so that times do not change from pulse to pulse. */
        Stream<RejectedKey> rejections() {
            // All that is known of an older node's clock is that it has not rejected anything in the future.
            long sentAt = pulse.sentAt() != 0
                    ? pulse.sentAt()
                    : pulse.allRejections()
                            .mapToLong(one -> one.at().toEpochMilli())
                            .reduce(at, Math::max);
            long behindSeconds = (at - sentAt) / 1000;
            return pulse.allRejections()
                    .map(one -> new RejectedKey(
                            one.rule(),
                            one.key(),
                            one.cause(),
                            one.limit(),
                            one.retryAfterMillis(),
                            one.at().plusSeconds(behindSeconds),
                            one.region()));
        }
    }

    private final Pulse own;
    private final long now;
    private final @Nullable String problem;
    private final Map<String, Heard> byNode = new HashMap<>();

    Pulses(Pulse own, Board.Postings postings, @Nullable String problem) {
        this.own = own;
        this.now = postings.now();
        this.problem = problem;
        byNode.put(own.node().id(), new Heard(own, now, false));
        for (Board.Posting posting : postings.all()) {
            Json.readAll(List.of(posting.pulse()), Pulse.class)
                    .forEach(pulse ->
                            byNode.putIfAbsent(pulse.node().id(), new Heard(pulse, posting.at(), posting.left())));
        }
    }

    /** This node by itself, and if it has a fleet, why. */
    static Pulses alone(Pulse own, @Nullable String problem) {
        return new Pulses(own, new Board.Postings(own.sentAt(), List.of()), problem);
    }

    Overview overview(Predicate<RejectedKey> wanted) {
        List<Status> nodes = new ArrayList<>();
        Series requests = NO_REQUESTS;
        Map<String, Series> traffic = new TreeMap<>();
        Map<String, Capacity> capacity = new TreeMap<>();
        Map<String, Trial> canary = new TreeMap<>();
        for (Heard heard : byNode.values()) {
            Pulse pulse = heard.pulse();
            int missed = periodsMissed(heard);
            if (!heard.left()) {
                nodes.add(isLive(heard) ? pulse.node() : pulse.node().silent(now - heard.at()));
            }
            requests = merge(requests, shifted(requestsOf(pulse), missed), Long::sum);
            pulse.traffic().stream()
                    .map(series -> shifted(series, missed))
                    .filter(series -> !series.allowed().equals(NOTHING)
                            || !series.rejected().equals(NOTHING))
                    .forEach(series -> traffic.merge(series.rule(), series, (a, b) -> merge(a, b, Long::sum)));
            if (pulse.capacity() != null && missed < Traffic.PERIODS) {
                pulse.capacity()
                        .forEach(chart ->
                                capacity.merge(chart.rule(), Occupancies.shifted(chart, missed), Occupancies::sum));
            }
            if (pulse.node().version() == own.node().version()) {
                pulse.canary().forEach(trial -> canary.merge(trial.rule(), trial, Trial::plus));
            }
        }
        nodes.sort(Comparator.comparing(Status::region).thenComparing(Status::id));
        Map<List<String>, Double> rates = new HashMap<>();
        hotKeys().forEach(hot -> rates.merge(List.of(hot.rule(), hot.key()), hot.perSecond(), Double::sum));
        return new Overview(
                Monitor.PERIOD_MILLIS,
                problem,
                nodes,
                requests,
                List.copyOf(traffic.values()),
                List.copyOf(capacity.values()),
                List.copyOf(canary.values()),
                hottest(rates),
                rejections(wanted).limit(MOST_REJECTIONS).toList());
    }

    /** Newest first. */
    Stream<RejectedKey> rejections(Predicate<RejectedKey> wanted) {
        return byNode.values().stream()
                .flatMap(Heard::rejections)
                .filter(wanted)
                .sorted(Comparator.comparing(RejectedKey::at).reversed());
    }

    boolean isRecent(RejectedKey rejection) {
        return now - rejection.at().toEpochMilli() <= RECENT_MILLIS;
    }

    /** Node by node. */
    Stream<HotKey> hotKeys() {
        return byNode.values().stream().filter(this::isLive).flatMap(heard -> heard.pulse().hotKeys().stream());
    }

    private boolean isLive(Heard heard) {
        return !heard.left() && periodsMissed(heard) < PERIODS_TO_SILENCE;
    }

    /** A pulse may be half a period late. */
    private int periodsMissed(Heard heard) {
        return (int) Math.max(0, (now - heard.at() - Monitor.PERIOD_MILLIS / 2) / Monitor.PERIOD_MILLIS);
    }

    /** An older node counts only by rule. It has had at least the requests of its busiest. */
    private static Series requestsOf(Pulse pulse) {
        return Objects.requireNonNullElseGet(
                pulse.requests(),
                () -> pulse.traffic().stream()
                        .reduce(NO_REQUESTS, (most, series) -> merge(most, shifted(series, 0), Long::max)));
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

    private static Series merge(Series one, Series other, LongBinaryOperator how) {
        return new Series(
                one.rule(), merge(one.allowed(), other.allowed(), how), merge(one.rejected(), other.rejected(), how));
    }

    private static List<Long> merge(List<Long> one, List<Long> other, LongBinaryOperator how) {
        return IntStream.range(0, Traffic.PERIODS)
                .mapToObj(i -> how.applyAsLong(one.get(i), other.get(i)))
                .toList();
    }
}
