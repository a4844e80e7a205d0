package dev.headgate.benchmarks.overload;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.AIMDLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.headgate.annotations.Algorithm;
import dev.headgate.rule.Rule;
import dev.headgate.simulation.overload.AdaptiveGate;
import dev.headgate.simulation.overload.Gate;
import dev.headgate.simulation.overload.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A limiter with one of its settings. It is opened on a clock. */
record Peer(String name, String setting, Function<LongSupplier, Gate> open) {
    static final Peer HEADGATE = new Peer("Headgate adaptive", "none", AdaptiveGate::new);
    static final Peer NONE = new Peer("no limiter", "", nanos -> () -> success -> {});
    static final Peer VEGAS = netflix("Vegas", "defaults", VegasLimit::newDefault);
    static final Peer GRADIENT2 = netflix("Gradient2", "defaults", Gradient2Limit::newDefault);

    private static final int MOST = 1000;

    /** Every setting that is tried for a service, by someone who knows its workers and its service time. */
    static List<Peer> settingsFor(Stage service) {
        int workers = service.workers();
        int fitting = workers * 5 / 3;
        long micros = Math.round(service.serviceSeconds() * 1e6);
        List<Peer> all = new ArrayList<>(List.of(HEADGATE, NONE, VEGAS, GRADIENT2));
        for (int probes : new int[] {30, 300}) {
            all.add(netflix(
                    "Vegas",
                    "starts at " + fitting + ", probeMultiplier " + probes,
                    () -> VegasLimit.newBuilder()
                            .initialLimit(fitting)
                            .probeMultiplier(probes)
                            .build()));
        }
        for (double tolerance : new double[] {1, 1.5}) {
            for (int window : new int[] {600, 600_000}) {
                String setting = "rttTolerance " + tolerance + ", longWindow " + window;
                all.add(netflix(
                        "Gradient2",
                        setting,
                        () -> Gradient2Limit.newBuilder()
                                .initialLimit(fitting)
                                .minLimit(1)
                                .maxConcurrency(MOST)
                                .rttTolerance(tolerance)
                                .longWindow(window)
                                .build()));
            }
        }
        for (double times : new double[] {2.5, 4, 6}) {
            long timeout = Math.round(times * micros);
            for (int least : new int[] {workers, fitting}) {
                String setting = "timeout " + timeout / 1000.0 + " ms, minLimit " + least;
                all.add(netflix(
                        "AIMD",
                        setting,
                        () -> AIMDLimit.newBuilder()
                                .initialLimit(fitting)
                                .minLimit(least)
                                .maxLimit(MOST)
                                .timeout(timeout, TimeUnit.MICROSECONDS)
                                .build()));
            }
        }
        for (int limit : new int[] {fitting, workers * 5 / 2}) {
            Rule fixed = Rule.named("fixed")
                    .algorithm(Algorithm.CONCURRENCY)
                    .limit(limit)
                    .per("1d")
                    .build();
            all.add(new Peer("Headgate concurrency", "limit " + limit, nanos -> new AdaptiveGate(fixed, nanos)));
            all.add(Sentinel.peer("threads", "maxThread " + limit, rule -> rule.setMaxThread(limit)));
        }
        all.add(Sentinel.peer("adaptive", "highestSystemLoad 0", rule -> rule.setHighestSystemLoad(0)));
        for (int times : new int[] {2, 4}) {
            long millis = times * micros / 1000;
            all.add(Sentinel.peer("adaptive", "avgRt " + millis, rule -> rule.setAvgRt(millis)));
        }
        return all;
    }

    private static Peer netflix(String name, String setting, Supplier<Limit> algorithm) {
        return new Peer("Netflix " + name, setting, nanos -> {
            Limiter<Void> limiter = SimpleLimiter.newBuilder()
                    .limit(algorithm.get())
                    .nanoClock(nanos)
                    .build();
            return () -> limiter.acquire(null).map(Peer::permit).orElse(null);
        });
    }

    private static Gate.Permit permit(Limiter.Listener listener) {
        return success -> {
            if (success) {
                listener.onSuccess();
            } else {
                listener.onDropped();
            }
        };
    }
}
