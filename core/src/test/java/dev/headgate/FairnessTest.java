package dev.headgate;

import static dev.headgate.annotations.Priority.CRITICAL;
import static dev.headgate.annotations.Priority.LOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.decision.Decision;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code priority} and {@code fairBy} as direct calls meet them, on one node. */
class FairnessTest {
    private final FakeClock clock = new FakeClock();
    private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    private final Random random = new Random(1);
    private Headgate headgate;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Caller(double perSecond, BooleanSupplier call, int[] counts) {
        Caller(double perSecond, BooleanSupplier call) {
            this(perSecond, call, new int[2]);
        }

        double served() {
            return (double) counts[1] / counts[0];
        }

        double admittedPerSecond() {
            return perSecond * served();
        }
    }

    private Limit start(String fields) {
        headgate = Headgate.builder()
                .configText("rules: [{name: r, " + fields + "}]")
                .metrics(meters)
                .clock(clock)
                .build();
        return headgate.limit("r");
    }

    @AfterEach
    void stop() {
        if (headgate != null) {
            headgate.close();
        }
    }

    private static Caller caller(double perSecond, Limit limit) {
        return new Caller(perSecond, () -> limit.tryAcquire().allowed());
    }

    /** Sends random traffic. The first three seconds do not count. */
    private void run(int seconds, Caller... callers) {
        for (int milli = -3_000; milli < seconds * 1_000; milli++) {
            for (Caller caller : callers) {
                if (random.nextDouble() * 1_000 < caller.perSecond) {
                    boolean allowed = caller.call.getAsBoolean();
                    caller.counts[0] += milli >= 0 ? 1 : 0;
                    caller.counts[1] += milli >= 0 && allowed ? 1 : 0;
                }
            }
            clock.advance(Duration.ofMillis(1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sliding-window", "fixed-window", "token-bucket"})
    void lowerClassesAreShedFirstAndUseWhatIsLeft(String algorithm) {
        Limit limit = start("limit: 100, per: 1s, priority: on, algorithm: " + algorithm);
        Caller critical = caller(10, limit.withPriority(CRITICAL));
        Caller normal = caller(20, limit);
        Caller low = caller(300, limit.withPriority(LOW));

        run(30, critical, normal, low);

        assertThat(critical.served()).isGreaterThan(0.995);
        assertThat(normal.served()).isGreaterThan(0.98);
        assertThat(low.admittedPerSecond()).isBetween(60.0, 73.0);
    }

    @Test
    void aClassGetsNothingWhileAHigherOneIsShort() {
        Limit limit = start("limit: 100, per: 1s, priority: on");
        Caller normal = caller(150, limit);
        Caller low = caller(300, limit.withPriority(LOW));

        run(10, normal, low);

        assertThat(normal.admittedPerSecond()).isGreaterThan(93);
        assertThat(low.admittedPerSecond()).isLessThan(2);
    }

    @Test
    void tenantsGetEqualPartsOfTheCostAndNotOfTheRequests() {
        Limit limit = start("limit: 1000, per: 1s, fairBy: tenant");
        Caller dear = new Caller(
                100, () -> limit.forTenant("dear").tryAcquire(List.of(), 20).allowed());
        Caller cheap = caller(900, limit.forTenant("cheap"));
        Caller light = caller(100, limit.forTenant("light"));

        run(10, dear, cheap, light);

        assertThat(light.served()).isGreaterThan(0.99);
        assertThat(20 * dear.admittedPerSecond()).isBetween(380.0, 500.0);
        assertThat(cheap.admittedPerSecond()).isBetween(380.0, 500.0);
    }

    @Test
    void whatATenantStopsUsingGoesToTheOthers() {
        Limit limit = start("limit: 100, per: 1s, fairBy: tenant");
        run(5, caller(300, limit.forTenant("a")), caller(300, limit.forTenant("b")));
        Caller left = caller(300, limit.forTenant("a"));

        run(10, left);

        assertThat(left.admittedPerSecond()).isGreaterThan(92);
    }

    @Test
    void aLimitThatIsNotShortRefusesNobody() {
        Limit limit = start("limit: 100, per: 1s, fairBy: tenant, priority: on");
        for (int second = 0; second < 20; second++) {
            for (int i = 0; i < 100; i++) {
                Limit caller = i < 90 ? limit.forTenant("a").withPriority(LOW) : limit.forTenant("b");
                assertThat(caller.tryAcquire().allowed()).isTrue();
            }
            clock.advance(Duration.ofMillis(1_001));
        }
        Caller heavy = caller(50, limit.forTenant("a").withPriority(LOW));
        run(10, heavy, caller(10, limit.forTenant("b")));

        assertThat(heavy.served()).isEqualTo(1);
    }

    @Test
    void aFloodOfTenantsLeavesTheLimitWholeAndInUse() {
        Limit limit = start("limit: 10000, per: 1s, fairBy: tenant, priority: on");
        int admitted = 0;
        int critical = 0;
        for (int i = 0; i < 100_000; i++) {
            boolean counts = i >= 50_000;
            admitted += limit.forTenant("t" + i).tryAcquire().allowed() && counts ? 1 : 0;
            if (i % 100 == 0) {
                critical += limit.withPriority(CRITICAL).tryAcquire().allowed() && counts ? 1 : 0;
                clock.advance(Duration.ofMillis(4));
            }
        }

        assertThat(critical).isEqualTo(500);
        assertThat(admitted + critical).isBetween(18_500, 20_000);
    }

    @Test
    void aQueueServesHigherClassesFirstAndTenantsInTurn() {
        Limit limit = start("limit: 1, algorithm: concurrency, queue: 1h, fairBy: tenant, priority: on");
        Decision held = limit.forTenant("a").tryAcquire();
        List<String> order = new ArrayList<>();
        for (String name : List.of("low", "a", "a", "a", "b", "b", "critical")) {
            Limit caller = name.length() == 1
                    ? limit.forTenant(name)
                    : limit.withPriority(name.equals("low") ? LOW : CRITICAL);
            var _ = caller.acquireAsync(List.of(), 1, Duration.ofHours(1)).thenAccept(decision -> {
                order.add(name);
                clock.schedule(100_000_000, decision::close);
            });
        }
        clock.schedule(100_000_000, held::close);

        clock.advance(Duration.ofSeconds(5));

        assertThat(order).hasSize(7).startsWith("critical").endsWith("a", "low");
    }

    @Test
    void aFullQueueMakesRoomForAHigherClass() {
        Limit limit = start("limit: 1, algorithm: concurrency, queue: 1h, priority: on");
        Decision held = limit.tryAcquire();
        for (int i = 0; i < 1_000; i++) {
            var _ = limit.withPriority(LOW).acquireAsync(List.of(), 1, Duration.ofHours(1));
        }
        var critical = limit.withPriority(CRITICAL).acquireAsync(List.of(), 1, Duration.ofHours(1));

        held.close();
        clock.advance(Duration.ofMillis(100));

        assertThat(critical.toCompletableFuture()).isCompletedWithValueMatching(Decision::allowed);
    }

    @Test
    void shadowModeCountsByClassWhatItWouldShed() {
        start("limit: 100, per: 1s, fairBy: tenant, priority: on, mode: shadow");
        Limits limits = headgate.limits("r");
        Caller critical = new Caller(
                10, () -> limits.withPriority(CRITICAL).tryAcquire("a").allowed());
        Caller low =
                new Caller(300, () -> limits.withPriority(LOW).tryAcquire("b").allowed());

        run(10, critical, low);

        assertThat(low.served()).isEqualTo(1);
        assertThat(counted("low", "shadowed")).isGreaterThan(2_400);
        assertThat(counted("critical", "shadowed")).isLessThan(10);
        assertThat(counted("critical", "allowed")).isGreaterThan(100);
    }

    private double counted(String priority, String outcome) {
        return meters.get("headgate.priority.decisions")
                .tags("rule", "r", "priority", priority, "outcome", outcome)
                .functionCounter()
                .count();
    }

    @Test
    void anUnknownClassIsAnErrorThatNamesItsField() {
        assertThatThrownBy(() -> start("limit: 1, per: 1s, priority: {high: {paths: [/a]}}"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("priority", "'high'");
    }
}
