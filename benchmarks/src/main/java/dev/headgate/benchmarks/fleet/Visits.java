package dev.headgate.benchmarks.fleet;

import dev.headgate.benchmarks.fleet.Replay.Sent;
import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Promise;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.Table;
import dev.headgate.testbed.Visit;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Replays real visits in real time to 20 nodes in the standard fleet. Exits with 1 if Headgate with default settings
 * refuses falsely. A limiter's cases run all at once; the peers run after Headgate, so that neither's load shows in
 * the other's latency.
 */
public final class Visits {
    private static final int SPREAD_SECONDS = 75;
    private static final int WARM_UP_SECONDS = 20;
    private static final int SMALL_LIMIT = 100;
    private static final List<Integer> LIMITS = List.of(SMALL_LIMIT, 1_000);
    private static final String HEADGATE = "Headgate";

    /** Half of the shortest round trip to another region. */
    private static final double WAITED_SECONDS = 0.040;

    /** A limiter, the limits that it is tried at, and how it gets ready for a replay. */
    private record Limiter(String name, List<Integer> limits, Function<Replay, Fleet> prepare) {}

    private record Prepared(Replay replay, String limiter, Fleet fleet) {}

    private final List<Visit> visits;

    private Visits(List<Visit> visits) {
        this.visits = visits;
    }

    /** The one argument is the trace; see {@link Visit#read}. */
    public static void main(String[] args) {
        List<Visit> visits;
        try {
            visits = Visit.read(Path.of(args[0]), SPREAD_SECONDS);
        } catch (IllegalArgumentException | UncheckedIOException e) {
            System.err.println("error: " + e.getMessage());
            System.exit(2);
            return;
        }
        System.exit(new Visits(visits).run() ? 0 : 1);
    }

    private boolean run() {
        var all = new ArrayList<Sent>();
        try (var fleet = StandardFleet.start()) {
            all.addAll(headgate(fleet));
            all.addAll(peers(fleet));
        }
        print(all);
        return Promise.check(
                "Headgate with default settings made no false refusal",
                all.stream().noneMatch(sent -> sent.limiter().equals(HEADGATE) && sent.falseRefusals() > 0));
    }

    private List<Sent> headgate(StandardFleet fleet) {
        List<Rule> rules = LIMITS.stream()
                .map(limit -> Nodes.perUser(rule(limit), limit, Peers.WINDOW))
                .toList();
        try (var usual = Nodes.of(fleet, Replay.NODES, rules, () -> redis("default"));
                var eager = Nodes.of(
                        fleet, Replay.NODES, rules, () -> redis("no-wait").maxWait(Duration.ZERO))) {
            return measure(
                    new Limiter(HEADGATE, LIMITS, replay -> usual.under(rule(replay.limit()))),
                    new Limiter(
                            "Headgate, maxWait: 0", List.of(SMALL_LIMIT), replay -> eager.under(rule(replay.limit()))));
        }
    }

    private static RedisSettings.Builder redis(String namespace) {
        return RedisSettings.builder().namespace(namespace);
    }

    private static String rule(int limit) {
        return "visits-" + limit;
    }

    private List<Sent> peers(StandardFleet fleet) {
        try (var peers = new Peers(fleet.regions())) {
            return measure(
                    new Limiter(
                            "Redisson RRateLimiter",
                            LIMITS,
                            replay -> peers.rateLimiter(replay.limit(), replay.keys())),
                    new Limiter(
                            "Bucket4j, manual sync",
                            LIMITS,
                            replay -> peers.syncedAfterUse(replay.limit(), replay.keys())));
        }
    }

    private List<Sent> measure(Limiter... limiters) {
        System.err.println(
                "Replaying to " + Stream.of(limiters).map(Limiter::name).collect(Collectors.joining(" and ")));
        send("warm-up", visits.stream().map(Visits::duringWarmUp).toList(), limiters);
        return send("visit", visits, limiters);
    }

    private static Visit duringWarmUp(Visit visit) {
        return new Visit(
                visit.client(),
                visit.seconds().stream()
                        .filter(second -> second < WARM_UP_SECONDS)
                        .toList());
    }

    private static List<Sent> send(String name, List<Visit> visits, Limiter... limiters) {
        // All is prepared before the clock starts, or the first requests would leave late and in a heap.
        var prepared = new ArrayList<Prepared>();
        for (Limiter limiter : limiters) {
            for (int limit : limiter.limits()) {
                for (boolean sticky : List.of(true, false)) {
                    Replay replay = Replay.of(name, visits, limit, sticky);
                    prepared.add(new Prepared(
                            replay, limiter.name(), limiter.prepare().apply(replay)));
                }
            }
        }
        var clock = new Stopwatch();
        List<Sent> all = prepared.stream()
                .map(each -> each.replay().send(each.limiter(), each.fleet(), clock))
                .toList();
        all.forEach(Sent::await);
        return all;
    }

    private void print(List<Sent> all) {
        var table = new Table(
                Table.format(visits.size()) + " visits to " + Replay.NODES + " nodes in five regions, in real time",
                "limit a minute",
                "routing",
                "limiter",
                "requests",
                "refused",
                "false refusals",
                "waited for another region, %",
                "p50, ms",
                "p99, ms",
                "slowest, ms");
        all.stream()
                .sorted(Comparator.comparing(
                        Sent::replay, Comparator.comparingInt(Replay::limit).thenComparing(replay -> !replay.sticky())))
                .forEach(sent -> addRow(table, sent));
        table.print();
        System.out.println();
        for (Sent sent : all) {
            int failed = sent.await().failed();
            if (failed > 0) {
                System.out.printf("%s threw on %d requests, which count as refused.%n", sent.limiter(), failed);
            }
        }
    }

    private static void addRow(Table table, Sent sent) {
        Answers answers = sent.await();
        Answers waited = answers.where(answer -> answer.answered() - answer.asked() > WAITED_SECONDS);
        table.row(
                sent.replay().limit(),
                sent.replay().sticky() ? "sticky" : "round robin",
                sent.limiter(),
                answers.size(),
                answers.refused(),
                sent.falseRefusals(),
                String.format(Locale.ROOT, "%.2f", 100.0 * waited.size() / answers.size()),
                answers.millis(0.5),
                answers.millis(0.99),
                answers.millis(1));
    }
}
