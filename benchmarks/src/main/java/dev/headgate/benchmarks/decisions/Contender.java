package dev.headgate.benchmarks.decisions;

import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphO;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.local.SynchronizationStrategy;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The limiters compared. */
public enum Contender {
    ALONE("Headgate"),
    ALONE_REAL_CLOCK("Headgate, real clock"),
    JOINED("Headgate + Redis"),
    JOINED_REAL_CLOCK("Headgate + Redis, real clock"),
    BUCKET4J("Bucket4j"),
    BUCKET4J_LOCKING("Bucket4j, synchronized"),
    RESILIENCE4J("Resilience4j"),
    GUAVA("Guava"),
    SENTINEL("Sentinel");

    static final String RULE = "per-user";

    final String label;

    Contender(String label) {
        this.label = label;
    }

    boolean isPeer() {
        return compareTo(BUCKET4J) >= 0;
    }

    boolean hasOwnKeys() {
        return !isPeer() || this == SENTINEL;
    }

    Admitter open(Rate rate, Keeping keeping) {
        return switch (this) {
            case BUCKET4J, BUCKET4J_LOCKING -> {
                var buckets = buckets(rate, keeping);
                yield key -> buckets.apply(key).tryConsume(1);
            }
            case RESILIENCE4J -> resilience4j(rate, keeping);
            case GUAVA -> guava(rate, keeping);
            case SENTINEL -> sentinel(rate);
            default ->
                new OurAdmitter(
                        start(Headgate.builder().rule(rate.rule(RULE, By.USER).build())));
        };
    }

    Instance start(Headgate.Builder builder) {
        if (this == ALONE_REAL_CLOCK || this == JOINED_REAL_CLOCK) {
            builder.clock(new RealClock());
        }
        return new Instance(this == JOINED || this == JOINED_REAL_CLOCK, builder);
    }

    /** Bucket4j's buckets by key. */
    public Function<String, Bucket> buckets(Rate rate, Keeping keeping) {
        var limit = Bandwidth.builder()
                .capacity(rate.limit)
                .refillGreedy(rate.limit, rate.per)
                .build();
        var strategy =
                this == BUCKET4J_LOCKING ? SynchronizationStrategy.SYNCHRONIZED : SynchronizationStrategy.LOCK_FREE;
        return keeping.byKey(key -> Bucket.builder()
                .addLimit(limit)
                .withSynchronizationStrategy(strategy)
                .build());
    }

    private static Admitter resilience4j(Rate rate, Keeping keeping) {
        var config = RateLimiterConfig.custom()
                .limitForPeriod(rate.limit)
                .limitRefreshPeriod(rate.per)
                .timeoutDuration(Duration.ZERO)
                .build();
        var limiters = keeping.byKey(key -> RateLimiter.of(key, config));
        return key -> limiters.apply(key).acquirePermission();
    }

    private static Admitter guava(Rate rate, Keeping keeping) {
        double perSecond = (double) rate.limit / rate.per.toSeconds();
        var limiters = keeping.byKey(key -> com.google.common.util.concurrent.RateLimiter.create(perSecond));
        return key -> limiters.apply(key).tryAcquire();
    }

    private static Admitter sentinel(Rate rate) {
        System.setProperty("csp.sentinel.log.dir", "benchmarks/target/sentinel");
        // It greets on standard output, where the tables go.
        PrintStream out = System.out;
        System.setOut(System.err);
        ParamFlowRuleManager.loadRules(List.of(
                new ParamFlowRule(RULE).setParamIdx(0).setCount(rate.limit).setDurationInSec(rate.per.toSeconds())));
        System.setOut(out);
        return key -> {
            boolean admitted = SphO.entry(RULE, EntryType.OUT, 1, key);
            if (admitted) {
                SphO.exit(1, key);
            }
            return admitted;
        };
    }
}
