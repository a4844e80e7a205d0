package dev.headgate.benchmarks.decisions;

import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphO;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.param.ParamFlowRuleManager;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.config.Settings;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** The limiters compared. A peer with no keys of its own sits behind a cache as large as Headgate's. */
public enum Contender {
    ALONE("Headgate"),
    JOINED("Headgate + Redis"),
    BUCKET4J("Bucket4j"),
    RESILIENCE4J("Resilience4j"),
    GUAVA("Guava"),
    SENTINEL("Sentinel");

    static final String RULE = "per-user";

    final String label;

    Contender(String label) {
        this.label = label;
    }

    boolean isPeer() {
        return this != ALONE && this != JOINED;
    }

    Admitter open(Rate rate) {
        return switch (this) {
            case ALONE, JOINED -> new OurAdmitter(new Instance(this == JOINED, oneRule(rate)));
            case BUCKET4J -> bucket4j(rate);
            case RESILIENCE4J -> resilience4j(rate);
            case GUAVA -> guava(rate);
            case SENTINEL -> sentinel(rate);
        };
    }

    static Headgate.Builder oneRule(Rate rate) {
        return Headgate.builder().rule(rate.rule(RULE, By.USER).build());
    }

    /** Bucket4j's buckets by key. */
    public static LoadingCache<String, Bucket> buckets(Rate rate) {
        var limit = Bandwidth.builder()
                .capacity(rate.limit)
                .refillGreedy(rate.limit, rate.per)
                .build();
        return cache(rate, key -> Bucket.builder().addLimit(limit).build());
    }

    private static Admitter bucket4j(Rate rate) {
        var buckets = buckets(rate);
        return key -> buckets.get(key).tryConsume(1);
    }

    private static Admitter resilience4j(Rate rate) {
        var config = RateLimiterConfig.custom()
                .limitForPeriod(rate.limit)
                .limitRefreshPeriod(rate.per)
                .timeoutDuration(Duration.ZERO)
                .build();
        var limiters = cache(rate, key -> RateLimiter.of(key, config));
        return key -> limiters.get(key).acquirePermission();
    }

    private static Admitter guava(Rate rate) {
        double perSecond = (double) rate.limit / rate.per.toSeconds();
        var limiters = cache(rate, key -> com.google.common.util.concurrent.RateLimiter.create(perSecond));
        return key -> limiters.get(key).tryAcquire();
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

    private static <T> LoadingCache<String, T> cache(Rate rate, Function<String, T> create) {
        return Caffeine.newBuilder()
                .maximumSize(Settings.builder().build().maxKeys())
                .expireAfterAccess(rate.per)
                .build(create::apply);
    }
}
