package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContentionTest {
    private static final int THREADS = 16;

    @ParameterizedTest
    @EnumSource
    void sixteenThreadsGetExactlyTheLimitOfEachKey(Algorithm algorithm) throws Exception {
        Caller limiter = new OneNode().limiter(perUser("r", 120).algorithm(algorithm));
        long total = sum(thread -> IntStream.range(0, 200)
                .mapToLong(key -> admitted(20, limiter, "k" + key))
                .sum());
        assertThat(total).isEqualTo(200 * 120);
    }

    @Test
    void theLimitIsAsExactOnTheSystemsClock() throws Exception {
        try (var engine = Caller.engine(Settings.builder().build(), Clock.system())) {
            Caller limiter = Caller.of(engine, perUser("r", 120).per("1h").build());
            assertThat(sum(thread -> admitted(20_000, limiter, "k"))).isEqualTo(120);
        }
    }

    @Test
    void evictionAndSweepsRacingWithRequestsFreeNoSpentKey() throws Exception {
        OneNode node = new OneNode(200);
        Caller limiter = node.limiter(perUser("r", 1).per("30d"));
        AtomicInteger[] admissions =
                IntStream.range(0, 3000).mapToObj(i -> new AtomicInteger()).toArray(AtomicInteger[]::new);
        long total = sum(thread -> {
            for (int key = 0; key < admissions.length; key++) {
                admissions[key].addAndGet(call(limiter, "k" + key).allowed() ? 1 : 0);
                node.advanceSeconds(thread == 0 && key % 10 == 0 ? 1 : 0);
            }
            return 1;
        });
        assertThat(total).isEqualTo(THREADS);
        assertThat(admissions).allMatch(count -> count.get() == 1);
    }

    @Test
    void aBlockOrResetRacingWithNewCountersAndEvictionAlwaysTakesEffect() throws Exception {
        Caller limiter = new OneNode(4).limiter(perUser("r", 1));
        long missed = sum(thread -> IntStream.range(0, 5_000)
                .filter(i -> {
                    String own = "k" + thread;
                    limiter.quota("k" + i % THREADS);
                    limiter.table.block(own, Long.MAX_VALUE);
                    boolean blocked = limiter.quota(own).remaining() == 0;
                    limiter.table.reset(own);
                    return !blocked || limiter.quota(own).remaining() == 0;
                })
                .count());
        assertThat(missed).isZero();
    }

    @Test
    void queuedThreadsAllGetTheirTurnAndNeverExceedThePermits() throws Exception {
        AtomicInteger inFlight = new AtomicInteger();
        try (var engine = Caller.engine(Settings.builder().build(), Clock.system())) {
            Caller limiter = Caller.of(
                    engine,
                    Rule.named("r")
                            .limit(3)
                            .algorithm(Algorithm.CONCURRENCY)
                            .queue("1m")
                            .build());
            long total = sum(thread -> admitted(50, () -> {
                try (Decision permit = call(limiter, "")) {
                    assertThat(inFlight.incrementAndGet()).isLessThanOrEqualTo(3);
                    LockSupport.parkNanos(1000);
                    inFlight.decrementAndGet();
                    return permit;
                }
            }));
            assertThat(total).isEqualTo(THREADS * 50);
        }
    }

    @Test
    void floodingUsersTakeNothingFromTheirTenantEvenForAMoment() throws Exception {
        var chain = new OneNode().chain(perUser("tenant", 2001).by("tenant"), perUser("user", 1));
        long total = sum(thread -> IntStream.range(0, 2000)
                .filter(i -> chain.decide(Map.of("tenant", "t", "user", thread == 0 ? "calm" + i : "flooder"))
                        .allowed())
                .count());
        assertThat(total).isEqualTo(2001);
    }

    private static long sum(IntToLongFunction work) throws Exception {
        var pool = Executors.newFixedThreadPool(THREADS);
        var start = new CyclicBarrier(THREADS);
        try {
            long sum = 0;
            for (var result : pool.invokeAll(IntStream.range(0, THREADS)
                    .<Callable<Long>>mapToObj(thread -> () -> {
                        start.await();
                        return work.applyAsLong(thread);
                    })
                    .toList())) {
                sum += result.get();
            }
            return sum;
        } finally {
            pool.shutdown();
        }
    }
}
