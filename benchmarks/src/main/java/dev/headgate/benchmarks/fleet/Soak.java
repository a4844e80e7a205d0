package dev.headgate.benchmarks.fleet;

import static dev.headgate.benchmarks.load.Workload.CEILING;
import static dev.headgate.benchmarks.load.Workload.NODES;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.PageLoads;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.Table;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Twenty minutes of the standard fleet under load. Each round has a fault, a canary, its promotion and a rollback. */
final class Soak {
    private static final int ROUND_SECONDS = 240;
    private static final int FAULT_BEGINS = 70;
    private static final int FAULT_ENDS = 110;

    /** Nodes go on alone for a while after the master is back. */
    private static final int RECOVERED = FAULT_ENDS + 10;

    private static final int NEW_KEYS_A_SECOND = 200;
    private static final Signature SIGNATURE = new Signature("soak", "a change under load");

    private record Fault(String name, Runnable begin, Runnable end) {}

    private final Table table = new Table(
            "Soak: five rounds of four minutes, at 1000 a minute",
            "fault, for 40 s",
            "failed",
            "p99, ms",
            "worst 60 s at 3x",
            "served at 80%, %",
            "pages: requests",
            "refused in the fault",
            "refused otherwise",
            "new keys admitted, %",
            "heap, KB",
            "limiter threads",
            "Redis data, KB");
    private final Stopwatch clock = new Stopwatch();
    private final AtomicInteger newKeys = new AtomicInteger();
    private final StandardFleet fleet;
    private final Nodes nodes;
    private List<Answers.Answer> lastOverload = List.of();
    private boolean kept = true;

    private Soak(StandardFleet fleet, Nodes nodes) {
        this.fleet = fleet;
        this.nodes = nodes;
    }

    static void run() {
        try (var fleet = StandardFleet.start();
                var nodes = Nodes.of(fleet)) {
            var soak = new Soak(fleet, nodes);
            List<Fault> faults = soak.faults();
            IntStream.range(0, faults.size()).forEach(round -> soak.round(round * ROUND_SECONDS, faults.get(round)));
            soak.table.print();
            if (!soak.kept) {
                throw new IllegalStateException("A request failed or was refused falsely, or the ceiling was passed");
            }
        }
    }

    private List<Fault> faults() {
        List<DelayProxy> farthest = fleet.paths().subList(NODES - 3, NODES - 1);
        return List.of(
                new Fault("master frozen", fleet.master()::freeze, fleet.master()::thaw),
                new Fault("master killed, back empty", fleet.master()::kill, fleet.master()::restart),
                new Fault(
                        "two regions cut off",
                        () -> farthest.forEach(DelayProxy::cut),
                        () -> farthest.forEach(DelayProxy::restore)),
                new Fault(
                        "a replica dead",
                        fleet.regions().get(1).replica()::kill,
                        fleet.regions().get(1).replica()::restart),
                new Fault(
                        "out of memory",
                        () -> fleet.master().command("CONFIG", "SET", "maxmemory", "1"),
                        () -> fleet.master().command("CONFIG", "SET", "maxmemory", "0")));
    }

    private void round(int start, Fault fault) {
        int end = start + ROUND_SECONDS;
        Run overload = new Run(Workload.named("3x").steady(3, start, end), nodes, clock);
        Run within = new Run(Workload.named("80%").steady(0.8, start, end), nodes, clock);
        Run newcomers = new Run(
                Workload.named("new").burst(NEW_KEYS_A_SECOND * ROUND_SECONDS, start, end),
                (node, key) -> nodes.admits(node, key + newKeys.incrementAndGet()),
                clock);
        Run pages = new Run(PageLoads.between(start, end), (node, key) -> nodes.admits(node, key + start), clock);
        clock.sleepUntil(start + FAULT_BEGINS);
        fault.begin().run();
        clock.sleepUntil(start + FAULT_ENDS);
        fault.end().run();
        changeRules(start + 140);
        // Read while the load is still on, at the same point of each round.
        clock.sleepUntil(end - 5);
        long heap = Backlog.liveHeapBytes();
        long threads = limiterThreads();
        long data = Long.parseLong(fleet.master().info("used_memory_dataset"));

        Answers all = Run.awaitAll(List.of(overload, within, newcomers, pages));
        int worst = new Answers(Stream.concat(lastOverload.stream(), overload.await().all().stream())
                        .toList())
                .worstWindow();
        lastOverload = overload.await().all();
        int refusedInFault = pages.await()
                .where(answer -> answer.answered() >= start + FAULT_BEGINS && answer.asked() < start + RECOVERED)
                .refused();
        int refusedOtherwise = pages.await().refused() - refusedInFault;
        kept &= all.failed() == 0 && worst <= CEILING && refusedOtherwise == 0;
        table.row(
                fault.name(),
                all.failed(),
                all.millis(0.99),
                worst,
                within.servedPercent(),
                pages.await().size(),
                refusedInFault,
                refusedOtherwise,
                100.0 * newcomers.await().admitted() / newcomers.await().size(),
                heap / 1024,
                threads,
                data / 1024);
        System.err.println("Soak: " + end / 60 + " minutes done");
    }

    private void changeRules(int second) {
        Governance rules = nodes.get(0).operations().governance();
        String lower = "rules: [{name: " + Nodes.PER_MINUTE + ", limit: 950}]";
        clock.sleepUntil(second);
        long canary = rules.publish(SIGNATURE, rules.latest().version(), lower, 50, null)
                .version();
        clock.sleepUntil(second + 20);
        long full = rules.promote(SIGNATURE, canary, 100).version();
        clock.sleepUntil(second + 40);
        long undone = rules.rollback(SIGNATURE, full, null).version();
        Poll.until(
                "every node has the rollback",
                () -> IntStream.range(0, NODES)
                        .allMatch(node -> nodes.get(node).operations().version() == undone));
    }

    /** Leaves out the load's own threads, whose number follows the machine's hiccups. */
    private static long limiterThreads() {
        return Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(false, false, 0))
                .filter(thread -> thread.getThreadName().matches("(headgate|redisson).*"))
                .count();
    }
}
