package dev.headgate.benchmarks.regions;

import static dev.headgate.benchmarks.load.Workload.CEILING;
import static dev.headgate.benchmarks.load.Workload.FARTHEST;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.PageLoads;
import dev.headgate.benchmarks.load.Promise;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.StandardFleet;
import dev.headgate.testbed.StandardFleet.Region;
import dev.headgate.testbed.Table;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Shows one limit shared by five regions, over HTTP. Exits with 1 if the fleet misses a promise. */
public final class Regions {
    private static final int SECONDS = 130;
    private static final int PROGRESS_SECONDS = 5;
    private static final int SERVICE_PERCENT = 98;
    private static final String RULES = "- {name: per-user, paths: [/echo/*], by: [user], limit: %d, per: %ds}"
            .formatted(Workload.LIMIT, Workload.WINDOW_SECONDS);

    private Regions() {}

    /** The one argument is the example's jar. */
    public static void main(String[] args) {
        boolean kept;
        try (var resources = new Resources()) {
            System.out.println("Starting a master, five replicas and five nodes, at round trips of 0 to 150 ms");
            List<Region> regions = resources.add(StandardFleet.start()).regions();
            var nodes = new ExampleNodes(Path.of(args[0]), RULES, regions, resources);
            System.out.println(nodes.dashboard());
            kept = drive(nodes.at("/echo/hello"), regions);
        }
        System.exit(kept ? 0 : 1);
    }

    private static boolean drive(Fleet fleet, List<Region> regions) {
        new Run(Workload.named("warm-up").steady(3, 0, 6), fleet, new Stopwatch()).await();
        System.out.printf(
                "Three users, each limited to 1000 a minute, for %d s. One sends 3x that, in all regions.%n"
                        + "One sends 80%% of it, all in %s. One loads pages of 20 to 150 requests, moves between%n"
                        + "regions, and stays within 90%%.%n%n",
                SECONDS, regions.get(FARTHEST).name());
        var clock = new Stopwatch();
        var overload = new Run(Workload.named("3x, everywhere").steady(3, 0, SECONDS), fleet, clock);
        var far = new Run(Workload.named("80%, farthest region").steady(0.8, 0, SECONDS, FARTHEST), fleet, clock);
        var pages = new Run(PageLoads.between(0, SECONDS), fleet, clock);
        for (int second = PROGRESS_SECONDS; second <= SECONDS; second += PROGRESS_SECONDS) {
            clock.sleepUntil(second);
            System.out.printf(
                    "%4d s   3x: %s, worst 60 s %5s   |   80%%: %s   |   pages: %s%n",
                    second,
                    progress(overload),
                    Table.format(overload.soFar().worstWindow()),
                    progress(far),
                    progress(pages));
        }
        printTotals(overload, far, pages);
        printShares(regions, overload.await(), far.await(), pages.await());
        System.out.println();
        boolean kept =
                Promise.check("at most 1,050 in any 60 s", overload.await().worstWindow() <= CEILING);
        kept &= Promise.check(
                "the user at 3x is served at least 98% of what an exact log admits",
                overload.servedPercent() >= SERVICE_PERCENT);
        kept &= Promise.check("the user at 80% is never refused", far.await().refused() == 0);
        kept &= Promise.check(
                "the user who loads pages is never refused", pages.await().refused() == 0);
        kept &= Promise.check(
                "no request failed", Run.awaitAll(List.of(overload, far, pages)).failed() == 0);
        return kept;
    }

    private static String progress(Run run) {
        Answers answers = run.soFar();
        return String.format(Locale.ROOT, "%,5d of %,5d admitted", answers.admitted(), answers.size());
    }

    private static void printTotals(Run... runs) {
        var table = new Table(
                "Users", "user", "sent", "admitted", "an exact log admits", "served, %", "worst 60 s", "p99, ms");
        for (Run run : runs) {
            Answers answers = run.await();
            Workload workload = run.workload();
            table.row(
                    workload.name(),
                    answers.size(),
                    answers.admitted(),
                    workload.reference(),
                    run.servedPercent(),
                    answers.worstWindow(),
                    answers.millis(0.99));
        }
        table.print();
    }

    private static void printShares(List<Region> regions, Answers overload, Answers far, Answers pages) {
        var table = new Table(
                "Regions",
                "region",
                "round trip, ms",
                "admitted at 3x",
                "share, %",
                "admitted at 80%",
                "admitted in pages",
                "HTTP p50, ms");
        for (int node = 0; node < regions.size(); node++) {
            Region region = regions.get(node);
            Answers here = overload.on(node);
            table.row(
                    region.name(),
                    region.roundTrip().toMillis(),
                    here.admitted(),
                    100.0 * here.admitted() / overload.admitted(),
                    far.on(node).admitted(),
                    pages.on(node).admitted(),
                    here.millis(0.5));
        }
        table.print();
    }
}
