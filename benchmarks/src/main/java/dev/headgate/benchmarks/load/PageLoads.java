package dev.headgate.benchmarks.load;

import static dev.headgate.benchmarks.load.Workload.FARTHEST;
import static dev.headgate.benchmarks.load.Workload.LIMIT;
import static dev.headgate.benchmarks.load.Workload.NODES;
import static dev.headgate.benchmarks.load.Workload.WINDOW_SECONDS;

import java.util.SplittableRandom;

/** A user who loads a page every few seconds, changes region now and then, and stays within 90% of the limit. */
public final class PageLoads {
    private static final int FEWEST_REQUESTS = 20;

    /** Half as much again as a node's cold share. */
    private static final int MOST_REQUESTS = 150;

    private static final double LOAD_SECONDS = 0.05;

    /** Requests reach the nodes late, which must not push the user past 90%. */
    private static final double SLACK_SECONDS = 3;

    private PageLoads() {}

    public static Workload between(int firstSecond, int lastSecond) {
        var random = new SplittableRandom(firstSecond + 1);
        // The hardest page comes first: the largest, on a key that no node has seen, in the farthest region.
        int node = FARTHEST;
        int requests = MOST_REQUESTS;
        Workload pages = Workload.named("pages, in bursts");
        for (double second = firstSecond + 1; second + LOAD_SECONDS < lastSecond; second += random.nextDouble(2, 8)) {
            if (sentSince(pages, second - WINDOW_SECONDS - SLACK_SECONDS) + requests <= LIMIT * 9 / 10) {
                pages = pages.burst(requests, second, second + LOAD_SECONDS, node);
            }
            requests = random.nextInt(FEWEST_REQUESTS, MOST_REQUESTS + 1);
            if (random.nextInt(3) == 0) {
                node = (node + random.nextInt(1, NODES)) % NODES;
            }
        }
        return pages;
    }

    private static long sentSince(Workload pages, double second) {
        return pages.arrivals().stream()
                .filter(arrival -> arrival.second() >= second)
                .count();
    }
}
