package dev.headgate.benchmarks.fleet;

import static dev.headgate.benchmarks.load.Workload.FARTHEST;
import static dev.headgate.benchmarks.load.Workload.NODES;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Breaks the master in every way under load, with default settings. Each drill has a fleet of its own. */
final class Drills {
    private static final int FAULT_SECOND = 20;

    /** The fault outlasts a lease. */
    private static final int REPAIR_SECOND = 65;

    /** By now the cool-down is over. */
    private static final int SETTLED_SECOND = 145;

    private static final int END_SECOND = 160;

    private static final Workload OVERLOAD = Workload.named("3x").steady(3, 0, END_SECOND);
    private static final Workload WITHIN = Workload.named("80%").steady(0.8, 0, END_SECOND);
    private static final Workload SHIFTING =
            Workload.named("shifting").steady(3, 0, FAULT_SECOND, 1).steady(6, FAULT_SECOND, END_SECOND);
    private static final Workload NEWCOMERS = Workload.named("new").burst(200, FAULT_SECOND, REPAIR_SECOND);

    /**
     * Spends half of an hourly 1,000 across the fault, and then asks for the rest on one node. That comes to 1,000
     * only if nothing was counted twice or forgotten, and shares move again.
     */
    private static final Workload AUDIT = Workload.named("audit")
            .burst(500, 0, REPAIR_SECOND + 10)
            .burst(1_500, SETTLED_SECOND, END_SECOND, FARTHEST);

    private record Drill(String name, Nodes nodes, Runnable fault, Runnable repair) {}

    private record Traffic(Drill drill, Run overload, Run within, Run shifting, Run newcomers, Run audit) {
        Answers all() {
            return Run.awaitAll(List.of(overload, within, shifting, newcomers, audit));
        }
    }

    private final Resources resources;
    private final List<Drill> drills = new ArrayList<>();

    private Drills(Resources resources) {
        this.resources = resources;
        add("no fault", fleet -> {}, fleet -> {});
        add(
                "killed, back empty",
                fleet -> fleet.master().kill(),
                fleet -> fleet.master().restart());
        add("frozen", fleet -> fleet.master().freeze(), fleet -> fleet.master().thaw());
        add("restarted empty at once", fleet -> fleet.master().restart(), fleet -> {});
        add("scripts flushed", fleet -> fleet.master().command("SCRIPT", "FLUSH"), fleet -> {});
        add("out of memory", fleet -> limitMemory(fleet, "1"), fleet -> limitMemory(fleet, "0"));
        add(
                "two regions cut off",
                fleet -> farthestTwo(fleet).forEach(DelayProxy::cut),
                fleet -> farthestTwo(fleet).forEach(DelayProxy::restore));
        // Sentinel hands out the servers' own addresses, which leaves no place for a delay proxy.
        RedisSentinel group = resources.add(RedisSentinel.start());
        drills.add(new Drill(
                "Sentinel failover, near nodes", resources.add(Nodes.of(group)), group.master()::kill, () -> {}));
    }

    static void run() {
        try (var resources = new Resources()) {
            print(new Drills(resources).drive());
        }
        Backlog.run();
    }

    private void add(String name, Consumer<StandardFleet> fault, Consumer<StandardFleet> repair) {
        StandardFleet fleet = resources.add(StandardFleet.start());
        drills.add(
                new Drill(name, resources.add(Nodes.of(fleet)), () -> fault.accept(fleet), () -> repair.accept(fleet)));
    }

    private static void limitMemory(StandardFleet fleet, String bytes) {
        fleet.master().command("CONFIG", "SET", "maxmemory", bytes);
    }

    private static List<DelayProxy> farthestTwo(StandardFleet fleet) {
        return fleet.paths().subList(NODES - 3, NODES - 1);
    }

    private List<Traffic> drive() {
        var clock = new Stopwatch();
        List<Traffic> traffic =
                drills.stream().map(drill -> start(drill, clock)).toList();
        clock.sleepUntil(FAULT_SECOND);
        drills.forEach(drill -> drill.fault().run());
        clock.sleepUntil(REPAIR_SECOND);
        drills.forEach(drill -> drill.repair().run());
        traffic.forEach(Traffic::all);
        return traffic;
    }

    private static Traffic start(Drill drill, Stopwatch clock) {
        Nodes nodes = drill.nodes();
        var newcomers = new AtomicInteger();
        return new Traffic(
                drill,
                new Run(OVERLOAD, nodes, clock),
                new Run(WITHIN, nodes, clock),
                new Run(SHIFTING, nodes, clock),
                new Run(NEWCOMERS, (node, key) -> nodes.admits(node, key + newcomers.incrementAndGet()), clock),
                new Run(AUDIT, nodes::admitsHourly, clock));
    }

    private static void print(List<Traffic> traffic) {
        var table = new Table(
                "Faults from second %d to %d of %d, at 1000 a minute"
                        .formatted(FAULT_SECOND, REPAIR_SECOND, END_SECOND),
                "master",
                "failed",
                "p99, ms",
                "slowest, ms",
                "worst 60 s at 3x",
                "worst 60 s, demand shifts",
                "served at 80%, %",
                "new keys admitted, of 200",
                "admitted of an hourly 1,000",
                "nodes healthy at the end");
        for (Traffic each : traffic) {
            Answers all = each.all();
            table.row(
                    each.drill().name(),
                    all.failed(),
                    all.millis(0.99),
                    all.millis(1),
                    each.overload().await().worstWindow(),
                    each.shifting().await().worstWindow(),
                    each.within().servedPercent(),
                    each.newcomers().await().admitted(),
                    each.audit().await().admitted(),
                    each.drill().nodes().healthy());
        }
        table.print();
    }
}
