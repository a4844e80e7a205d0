package dev.headgate.benchmarks.load;

import dev.headgate.testbed.Visit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Requests in order of time. Those that it draws have its name as their key and their seed, so every run and every
 * limiter gets the same.
 */
public record Workload(String name, List<Arrival> arrivals) {
    /** The rule that the workloads are sized for: 1,000 in any 60 s, shared by five nodes. */
    public static final int LIMIT = 1_000;

    public static final int WINDOW_SECONDS = Visit.WINDOW_SECONDS;
    public static final int CEILING = 1_050;
    public static final int NODES = 5;
    public static final int FARTHEST = NODES - 1;

    public record Arrival(double second, int node, String key) {}

    public static Workload named(String name) {
        return new Workload(name, List.of());
    }

    /** Adds traffic at a multiple of the limit's rate, spread over the given nodes, or over all if none is given. */
    public Workload steady(double timesLimit, double fromSecond, double toSecond, int... nodes) {
        int count = (int) Math.round(timesLimit * LIMIT * (toSecond - fromSecond) / WINDOW_SECONDS);
        return burst(count, fromSecond, toSecond, nodes);
    }

    /** Adds requests at uniformly random times, which is Poisson traffic of a known total. */
    public Workload burst(int count, double fromSecond, double toSecond, int... nodes) {
        int[] targets = nodes.length == 0 ? IntStream.range(0, NODES).toArray() : nodes;
        var random = new SplittableRandom(31L * name.hashCode() + arrivals.size());
        var all = new ArrayList<>(arrivals);
        for (int i = 0; i < count; i++) {
            all.add(new Arrival(
                    random.nextDouble(fromSecond, toSecond), targets[random.nextInt(targets.length)], name));
        }
        all.sort(Comparator.comparingDouble(Arrival::second));
        return new Workload(name, List.copyOf(all));
    }

    /** How many of the requests one exact sliding log admits, if all are of one key. */
    public int reference() {
        var admitted = new ArrayList<Double>();
        for (Arrival arrival : arrivals) {
            if (admitted.size() < LIMIT || admitted.get(admitted.size() - LIMIT) <= arrival.second() - WINDOW_SECONDS) {
                admitted.add(arrival.second());
            }
        }
        return admitted.size();
    }
}
