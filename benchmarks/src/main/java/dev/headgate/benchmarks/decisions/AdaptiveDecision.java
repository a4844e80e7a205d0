package dev.headgate.benchmarks.decisions;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.AIMDLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.annotations.Algorithm;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.Table;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A permit of an adaptive limit, acquired and released. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the fields
public class AdaptiveDecision {
    private static final Jmh.Length LENGTH = new Jmh.Length(4, 2);

    public enum Kind {
        HEADGATE,
        VEGAS,
        GRADIENT2,
        AIMD
    }

    @Param
    public Kind kind;

    private Headgate headgate;
    private Runnable call;

    @Setup
    public void open() {
        headgate = Headgate.builder()
                .rule(Rule.named("service").algorithm(Algorithm.ADAPTIVE).build())
                .build();
        Limit limit = headgate.limit("service");
        call = switch (kind) {
            case HEADGATE ->
                () -> {
                    Decision decision = limit.tryAcquire();
                    Admitter.expect(true, decision.allowed());
                    decision.complete(true);
                };
            case VEGAS -> netflix(VegasLimit.newDefault());
            case GRADIENT2 -> netflix(Gradient2Limit.newDefault());
            case AIMD -> netflix(AIMDLimit.newBuilder().build());
        };
    }

    private static Runnable netflix(com.netflix.concurrency.limits.Limit algorithm) {
        Limiter<Void> limiter = SimpleLimiter.newBuilder().limit(algorithm).build();
        return () -> limiter.acquire(null).ifPresent(Limiter.Listener::onSuccess);
    }

    @Benchmark
    public void decide() {
        call.run();
    }

    @TearDown
    public void close() {
        headgate.close();
    }

    /** On two threads, only the fastest peer runs. */
    public static void main(String[] args) {
        Table table = new Table("An adaptive permit, acquired and released", "limiter", "threads", "ns", "bytes");
        measure(table, Kind.HEADGATE, 1);
        Kind fastest = Kind.VEGAS;
        double least = Double.MAX_VALUE;
        for (Kind peer : new Kind[] {Kind.VEGAS, Kind.GRADIENT2, Kind.AIMD}) {
            double nanos = measure(table, peer, 1);
            fastest = nanos < least ? peer : fastest;
            least = Math.min(least, nanos);
        }
        measure(table, Kind.HEADGATE, 2);
        measure(table, fastest, 2);
        table.print();
    }

    private static double measure(Table table, Kind kind, int threads) {
        Jmh.Score score = Jmh.average(AdaptiveDecision.class, threads, LENGTH, Map.of("kind", kind));
        String nanos = String.format(Locale.ROOT, "%.0f ±%.0f%%", score.nanos(), 100 * score.spread());
        table.row(kind == Kind.HEADGATE ? "Headgate" : "Netflix " + kind, threads, nanos, Math.round(score.bytes()));
        return score.nanos();
    }
}
