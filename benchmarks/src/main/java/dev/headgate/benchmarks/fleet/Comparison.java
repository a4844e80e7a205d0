package dev.headgate.benchmarks.fleet;

import static dev.headgate.benchmarks.load.Workload.FARTHEST;
import static dev.headgate.benchmarks.load.Workload.NODES;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Answers.Verdict;
import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Headgate beside its peers in one standard fleet. Light workloads run all at once, each on a key of its own. Floods
 * take the whole machine, so they run one at a time.
 */
final class Comparison {
    private static final int SECONDS = 140;
    private static final int HOP_SECONDS = 20;
    private static final int MOVE_SECOND = 30;
    private static final int FREEZE_SECONDS = 10;

    private static final Workload WARM_UP = Workload.named("warm-up").burst(1_000, 0, 8);
    private static final Workload MOVE =
            Workload.named("move").steady(0.8, 0, MOVE_SECOND, 1).burst(500, MOVE_SECOND, MOVE_SECOND + 5, FARTHEST);
    private static final List<Workload> LIGHT = List.of(
            Workload.named("3x, even").steady(3, 0, SECONDS),
            Workload.named("80%, even").steady(0.8, 0, SECONDS),
            Workload.named("80%, farthest region").steady(0.8, 0, SECONDS, FARTHEST),
            hopping(),
            Workload.named("500 in 5 s, farthest region").burst(500, 10, 15, FARTHEST));
    private static final List<Workload> FLOODS = List.of(
            Workload.named("10,000 in 1 s, cold key").burst(10_000, 0, 1),
            Workload.named("25, then 10,000 in 1 s").burst(25, 0, 1).burst(10_000, 3, 4));
    private static final Workload FROZEN = Workload.named("frozen").steady(3, 0, 3 + FREEZE_SECONDS);

    private final Map<String, Fleet> limiters = new LinkedHashMap<>();

    private Comparison(Fleet headgate, Peers peers) {
        limiters.put("Headgate", headgate);
        limiters.putAll(peers.all(Stream.of(LIGHT, FLOODS, List.of(WARM_UP, MOVE, FROZEN))
                .flatMap(List::stream)
                .map(Workload::name)
                .toList()));
    }

    static void run() {
        try (var fleet = StandardFleet.start();
                var nodes = Nodes.of(fleet);
                var peers = new Peers(fleet.regions())) {
            var comparison = new Comparison(nodes, peers);
            Run.awaitAll(comparison.start(WARM_UP, new Stopwatch()).values());
            comparison.lightTraffic();
            comparison.floods();
            comparison.frozen(fleet.master());
        }
    }

    private static Workload hopping() {
        Workload workload = Workload.named("80%, hopping every 20 s");
        for (int hop = 0; hop < SECONDS / HOP_SECONDS; hop++) {
            workload = workload.steady(0.8, hop * HOP_SECONDS, (hop + 1) * HOP_SECONDS, FARTHEST - hop % NODES);
        }
        return workload;
    }

    private Map<String, Run> start(Workload workload, Stopwatch clock) {
        var runs = new LinkedHashMap<String, Run>();
        limiters.forEach((name, fleet) -> runs.put(name, new Run(workload, fleet, clock)));
        return runs;
    }

    private void lightTraffic() {
        var clock = new Stopwatch();
        List<Map<String, Run>> all =
                LIGHT.stream().map(workload -> start(workload, clock)).toList();
        Map<String, Run> moves = start(MOVE, clock);
        // Summing up takes CPU, so it waits until nothing is being timed.
        all.forEach(runs -> Run.awaitAll(runs.values()));
        Table table = workloadTable("1000 a minute, for " + SECONDS + " s");
        all.forEach(runs -> runs.forEach((name, run) -> addRow(table, name, run)));
        table.print();
        printMove(moves);
    }

    private static void printMove(Map<String, Run> runs) {
        var table = new Table(
                "Demand moves: 30 s at 80% in one far region, then 500 in 5 s in the farthest",
                "limiter", "rejected after the move", "last rejection, s after the move");
        runs.forEach((name, run) -> {
            Answers rejected = run.await().on(FARTHEST).with(Verdict.REJECTED);
            double last = rejected.all().stream()
                    .mapToDouble(answer -> answer.asked() - MOVE_SECOND)
                    .max()
                    .orElse(0);
            table.row(name, rejected.size(), rejected.size() == 0 ? "none" : last);
        });
        table.print();
    }

    private void floods() {
        Table table = workloadTable("Floods, over all regions");
        for (Workload flood : FLOODS) {
            limiters.forEach((name, fleet) -> addRow(table, name, new Run(flood, fleet, new Stopwatch())));
        }
        table.print();
    }

    private void frozen(RedisServer master) {
        var clock = new Stopwatch();
        Map<String, Run> runs = start(FROZEN, clock);
        clock.sleepUntil(3);
        master.freeze();
        double frozenAt = clock.seconds();
        clock.sleepUntil(frozenAt + FREEZE_SECONDS);
        master.thaw();
        var table = new Table("Master frozen for 10 s, at 3x", "limiter", "p99, ms", "slowest, ms", "failed");
        runs.forEach((name, run) -> {
            Answers answers = run.await().where(answer -> answer.asked() >= frozenAt);
            table.row(name, answers.millis(0.99), answers.millis(1), answers.failed());
        });
        table.print();
    }

    private static Table workloadTable(String title) {
        return new Table(
                title,
                "workload",
                "limiter",
                "admitted",
                "% of an exact log",
                "worst 60 s",
                "p50, ms",
                "p99, ms",
                "failed");
    }

    private static void addRow(Table table, String limiter, Run run) {
        Answers answers = run.await();
        table.row(
                run.workload().name(),
                limiter,
                answers.admitted(),
                run.servedPercent(),
                answers.worstWindow(),
                answers.millis(0.5),
                answers.millis(0.99),
                answers.failed());
    }
}
