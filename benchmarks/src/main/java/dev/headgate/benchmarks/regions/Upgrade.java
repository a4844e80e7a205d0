package dev.headgate.benchmarks.regions;

import static dev.headgate.benchmarks.load.Workload.LIMIT;
import static dev.headgate.benchmarks.load.Workload.NODES;
import static dev.headgate.benchmarks.load.Workload.WINDOW_SECONDS;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Promise;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.StandardFleet.Region;
import dev.headgate.testbed.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Replaces five example applications by another build, one at a time and under traffic. Exits with 1 if a key passes
 * the released ceiling, or if usage from before the upgrade counts twice.
 */
public final class Upgrade {
    private static final int BURST = 200;
    private static final int SMALL_LIMIT = 6;
    private static final String RULES = """
            - {name: minute, paths: [/echo/minute], by: [user], limit: %1$d, per: 1m}
            - {name: bucket, paths: [/echo/bucket], by: [user], limit: %1$d, per: 1m, \
            algorithm: token-bucket, burst: %2$d}
            - {name: small, paths: [/echo/small], by: [user], limit: %3$d, per: 1m}
            - {name: hour, paths: [/echo/hour], by: [user], limit: %1$d, per: 1h}
            """.formatted(LIMIT, BURST, SMALL_LIMIT);

    /** The node beside the master is third, so that each of its builds meets both builds of far nodes. */
    private static final List<Integer> ORDER = List.of(4, 3, 0, 2, 1);

    private static final int FIRST_STEP_SECOND = 20;
    private static final int STEP_SECONDS = 30;
    private static final int SECONDS = FIRST_STEP_SECOND + NODES * STEP_SECONDS + 10;

    /** A report interval, after which a new node has its cold shares. */
    private static final int SETTLE_SECONDS = 5;

    private static final int HOURLY_BEFORE = 600;
    private static final int HOURLY_AFTER = 800;

    /** Service under overload. One node's usage counted twice would cost six times the 2%. */
    private static final int HOURLY_FLOOR = LIMIT * 98 / 100;

    /** One row of the table. */
    private record Traffic(String name, List<Run> runs, Function<Answers, Peak> peak) {}

    private final ExampleNodes nodes;
    private final List<Region> regions;
    private final List<Traffic> traffic = new ArrayList<>();

    private Upgrade(ExampleNodes nodes, List<Region> regions) {
        this.nodes = nodes;
        this.regions = regions;
    }

    /** The arguments are the example's jar of the old build, and that of the new. */
    public static void main(String[] args) {
        boolean kept;
        try (var resources = new Resources()) {
            System.err.println("Starting a master, five replicas and five nodes of the old build");
            List<Region> regions = resources.add(StandardFleet.start()).regions();
            var nodes = new ExampleNodes(Path.of(args[0]), RULES, regions, resources);
            kept = new Upgrade(nodes, regions).to(Path.of(args[1]));
        }
        System.exit(kept ? 0 : 1);
    }

    private boolean to(Path jar) {
        send("minute", Workload.named("warm-up").steady(3, 0, 6), new Stopwatch())
                .await();
        var clock = new Stopwatch();
        startLastingTraffic(clock);
        Run before = send("hour", Workload.named("hourly").burst(HOURLY_BEFORE, 0, FIRST_STEP_SECOND - 2), clock);
        before.await();
        for (int step = 0; step < NODES; step++) {
            clock.sleepUntil(FIRST_STEP_SECOND + step * STEP_SECONDS);
            int node = ORDER.get(step);
            nodes.replace(node, jar);
            System.err.printf(
                    "%4.0f s   %s runs the new build%n",
                    clock.seconds(), regions.get(node).name());
            hitFreshKeys((step + 1) + " of " + NODES + " new");
        }
        boolean inTime = clock.seconds() < SECONDS;
        Run after = send("hour", Workload.named("hourly").burst(HOURLY_AFTER, 0, 15), new Stopwatch());
        traffic.add(new Traffic(
                "1000 an hour: %d on the old fleet, %d on the new".formatted(HOURLY_BEFORE, HOURLY_AFTER),
                List.of(before, after),
                answers -> Peak.ofHour(answers, LIMIT)));

        boolean ceiling = Promise.check("no key passed the released ceiling", printPeaks());
        boolean once = Promise.check(
                "the hourly key got at least " + HOURLY_FLOOR + ", so nothing counted twice",
                Run.awaitAll(List.of(before, after)).admitted() >= HOURLY_FLOOR);
        return Promise.check("the traffic outlasted the upgrade", inTime) && ceiling && once;
    }

    private void startLastingTraffic(Stopwatch clock) {
        Workload overload = Workload.named("overload").steady(3, 0, SECONDS);
        Workload sprays = Workload.named("sprays");
        for (int second = 0; second < SECONDS; second += 3) {
            sprays = spray(sprays, second);
        }
        perMinute("1000 a minute: 3x, everywhere", send("minute", overload, clock), LIMIT);
        traffic.add(new Traffic(
                "bucket of " + BURST + ", 1000 a minute: 3x, everywhere",
                List.of(send("bucket", overload, clock)),
                answers -> Peak.ofBucket(answers, BURST, (double) LIMIT / WINDOW_SECONDS)));
        perMinute("6 a minute: sprayed every 3 s", send("small", sprays, clock), SMALL_LIMIT);
    }

    private void hitFreshKeys(String mix) {
        var clock = new Stopwatch();
        Run spray = send("small", spray(Workload.named(mix), SETTLE_SECONDS), clock);
        Run flood = send("minute", Workload.named(mix).burst(2 * LIMIT, SETTLE_SECONDS + 1, SETTLE_SECONDS + 3), clock);
        perMinute("6 a minute: cold spray, " + mix, spray, SMALL_LIMIT);
        perMinute("1000 a minute: cold flood, " + mix, flood, LIMIT);
        Run.awaitAll(List.of(spray, flood));
    }

    /** Three requests to every node, faster than any news of them can travel. */
    private static Workload spray(Workload workload, double second) {
        for (int node = 0; node < NODES; node++) {
            workload = workload.burst(3, second, second + 0.03, node);
        }
        return workload;
    }

    private Run send(String rule, Workload workload, Stopwatch clock) {
        return new Run(workload, nodes.at("/echo/" + rule), clock);
    }

    private void perMinute(String name, Run run, int limit) {
        traffic.add(new Traffic(name, List.of(run), answers -> Peak.ofMinute(answers, limit)));
    }

    /** Returns whether every key stayed under its ceiling. */
    private boolean printPeaks() {
        // Summing up takes CPU, so it waits until the traffic has ended.
        traffic.forEach(each -> Run.awaitAll(each.runs()));
        var table = new Table(
                "A rolling upgrade of five nodes, in " + SECONDS + " s",
                "traffic",
                "sent",
                "admitted",
                "failed",
                "worst span, s",
                "admitted in it",
                "ceiling",
                "verdict");
        boolean kept = true;
        for (Traffic each : traffic) {
            Answers answers = Run.awaitAll(each.runs());
            Peak peak = each.peak().apply(answers);
            boolean under = peak.room() >= 0;
            kept &= under;
            table.row(
                    each.name(),
                    answers.size(),
                    answers.admitted(),
                    answers.failed(),
                    peak.seconds(),
                    peak.admitted(),
                    peak.ceiling(),
                    under ? "kept" : "MISSED");
        }
        table.print();
        System.out.println();
        return kept;
    }
}
