package dev.headgate.benchmarks.fleet;

import dev.headgate.benchmarks.load.Answers;
import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Run;
import dev.headgate.benchmarks.load.Stopwatch;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.benchmarks.load.Workload.Arrival;
import dev.headgate.testbed.Visit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A trace's visits at one limit and routing, on keys that no other replay uses.
 *
 * @param within the requests that it would be false to refuse
 * @param beyond the others
 */
record Replay(int limit, boolean sticky, Workload within, Workload beyond) {
    static final int NODES = 20;

    /** A replay being sent to one limiter. */
    record Sent(Replay replay, String limiter, Run within, Run beyond) {
        Answers await() {
            return Run.awaitAll(List.of(within, beyond));
        }

        int falseRefusals() {
            return within.await().refused();
        }
    }

    static Replay of(String name, List<Visit> visits, int limit, boolean sticky) {
        var within = new ArrayList<Arrival>();
        var beyond = new ArrayList<Arrival>();
        for (Visit visit : visits) {
            String key = name + "-" + limit + (sticky ? "-sticky-" : "-round-") + visit.client();
            for (int request = 0; request < visit.seconds().size(); request++) {
                var arrival = new Arrival(visit.seconds().get(request), visit.node(request, NODES, sticky), key);
                (visit.within(request, limit) ? within : beyond).add(arrival);
            }
        }
        return new Replay(limit, sticky, inOrder(name, within), inOrder(name, beyond));
    }

    private static Workload inOrder(String name, List<Arrival> arrivals) {
        arrivals.sort(Comparator.comparingDouble(Arrival::second));
        return new Workload(name, List.copyOf(arrivals));
    }

    /** Every client's key. No first request is beyond a limit of two or more. */
    List<String> keys() {
        return within.arrivals().stream().map(Arrival::key).distinct().toList();
    }

    Sent send(String limiter, Fleet fleet, Stopwatch clock) {
        return new Sent(this, limiter, new Run(within, fleet, clock), new Run(beyond, fleet, clock));
    }
}
