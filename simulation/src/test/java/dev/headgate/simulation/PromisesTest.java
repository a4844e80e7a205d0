package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PromisesTest extends SimulationFixture {
    @Test
    void seededFaultsBreakNoPromise() {
        var results = LongStream.rangeClosed(1, 100)
                .mapToObj(seed -> FaultRun.run(redis, seed))
                .toList();

        assertThat(results).filteredOn(result -> !result.violations().isEmpty()).isEmpty();
        assertThat(results)
                .filteredOn(result -> !result.falseRefusals().isEmpty())
                .isEmpty();
        assertThat(results.stream().mapToLong(FaultRun.Result::owed).sum()).isGreaterThan(10_000);
        assertThat(results.stream().mapToLong(FaultRun.Result::strict).sum()).isGreaterThan(10_000);
    }

    @Test
    void aRaisedLimitHoldsAtOnceForAKeyThatWasOverloaded() {
        FaultRun.Result result = FaultRun.run(redis, 558);

        assertThat(result.story()).contains("OVERLOAD_HOPPING", "limit 40");
        assertThat(result.falseRefusals()).isEmpty();
    }

    @Test
    void aTokenCountsOnceThoughItsReportsOverlap() {
        FaultRun.Result result = FaultRun.run(redis, 1763);

        assertThat(result.story()).contains("token-bucket", "exact");
        assertThat(result.falseRefusals()).isEmpty();
    }

    @Test
    void aSeedReplaysItsRun() {
        assertThat(FaultRun.run(redis, 3)).isEqualTo(FaultRun.run(redis, 3));
    }

    @ParameterizedTest
    @CsvSource({
        "STANDARD, 5, 1000, 60",
        "STANDARD, 20, 1000, 60",
        "STANDARD, 20, 100, 60",
        "STANDARD, 5, 1000, 1",
        "NEAR, 5, 1000, 60",
        "HASTY, 5, 1000, 60",
        "HASTY, 20, 100, 60"
    })
    void everyShapeIsServedUnderTheCeiling(Matrix.Fleet fleet, int nodes, int limit, int seconds) {
        assertThat(Matrix.run(redis, fleet, nodes, limit, Duration.ofSeconds(seconds)))
                .allMatch(Matrix.Cell::kept);
    }

    @Test
    void theAuditFindsTheRefusalsOfAFleetThatNeverWaits() {
        fleet(World.STANDARD, 5, neverWaiting());
        User user = new User(world, perMinute(100).build(), "u", Shape.PAGES_HOPPING, MINUTE, 5 * MINUTE);

        world.runFor(5 * MINUTE);

        assertThat(user.longestWaitNanos).isZero();
        assertThat(ServiceAudit.of(world, user).refusals())
                .isNotEmpty()
                .hasSize(user.calls.size() - user.admitted.size());
    }

    @ParameterizedTest
    @EnumSource(names = {"OVERLOAD", "OVERLOAD_FAR", "OVERLOAD_HOPPING", "EVEN", "FAR", "HOPPING"})
    void steadyTrafficSeldomWaits(Shape shape) {
        fleet(World.STANDARD, 5);
        User user = new User(world, perMinute(1000).build(), "u", shape, MINUTE, 3 * MINUTE);

        world.runFor(3 * MINUTE + 5 * SECOND);

        assertThat(user.waited(World.NOTICED_NANOS)).isLessThan(user.calls.size() / 100);
    }

    private static RedisSettings.Builder neverWaiting() {
        return RedisSettings.builder().maxWait(Duration.ZERO);
    }

    @Test
    void withoutMaxWaitNearNodesBehaveAsFar() {
        fleet(World.ALL_NEAR, 3, neverWaiting());
        User user = new User(world, perMinute(100).build(), "u", Shape.OVERLOAD, MINUTE, MINUTE);

        world.runFor(MINUTE);

        assertThat(user.longestWaitNanos).isZero();
        assertThat(user.worstWindow()).isBetween(98, 105);
    }

    @Test
    void withoutMaxWaitAColdBurstGetsItsColdShareAndOverdraft() {
        fleet(World.STANDARD, 5, neverWaiting());

        assertThat(send(perMinute(1000).build(), "a", 500, 0, 4)).isEqualTo(100 + 10);
        world.nodes.get(4).adopt(perMinute(1000).tolerance(0.5).build());
        assertThat(send(perMinute(1000).build(), "c", 500, 0, 4)).isEqualTo(100 + 100);
    }

    @Test
    void withoutMaxWaitWhatPassesTheToleranceIsRepaid() {
        fleet(World.STANDARD, 20, neverWaiting());
        Rule rule = perMinute(5).build();
        int[] all = IntStream.range(0, 20).toArray();

        int first = send(rule, "u", 20, 0, all);
        world.runFor(SECOND);
        int later = send(rule, "u", 1_799, SECOND, all);

        assertThat(first).isBetween(16, 20);
        // An overdraft in the last window is still to be repaid.
        assertThat(first + later).isBetween(29 * 5, 30 * 5 + 1);
    }

    @Test
    void sharesFollowDemandWithinASecond() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(1000).build();
        long gap = MINUTE / 800;
        send(rule, "u", 1600, gap, 1);

        assertThat(send(rule, "u", (int) (SECOND / gap), gap, 4)).isEqualTo(SECOND / gap);
        assertThat(world.nodes.get(4).master.share("u")).isGreaterThan((int) (2 * SECOND / gap));
    }

    @Test
    void lastingContentionIsFairAmongRegionsWhateverTheirSize() {
        fleet(List.of(80 * MILLI, 150 * MILLI), 3); // places 0 and 2 are one region
        Rule rule = perMinute(1000).build();
        int[] admitted = new int[3];
        int[] mix = {0, 2, 0, 2, 0, 2, 1};
        for (int i = 0; i < 5 * 7000; i++) {
            int served = send(rule, "u", 1, MINUTE / 7000, mix[i % mix.length]);
            admitted[mix[i % mix.length]] += i >= 4 * 7000 ? served : 0;
        }

        assertThat(admitted[1]).isBetween(460, 520);
        assertThat(admitted[0] + admitted[2]).isBetween(470, 540);
    }

    @Test
    void exactRulesAdmitExactlyTheLimitFromAnyDistance() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(50).consistency(Consistency.EXACT).build();

        assertThat(send(rule, "u", 80, 0, 0, 1, 2, 3, 4)).isEqualTo(50);
        world.runFor(SECOND);
        long before = world.now();
        assertThat(send(rule, "u", 1000, 0, 0, 1, 2, 3, 4)).isZero();
        assertThat(world.now()).as("a full key is rejected locally").isEqualTo(before);
    }

    @Test
    void callsGrowWithKeysAndNotWithRequests() {
        fleet(World.STANDARD, 5);
        long[] calls = new long[2];
        for (int i = 0; i < 2; i++) {
            long before = world.calls;
            Rule rule = Rule.named("rule" + i)
                    .limit(i == 0 ? 1_000 : 100_000)
                    .per("1m")
                    .by("user")
                    .build();
            var _ = new User(world, rule, "u", Shape.OVERLOAD, MINUTE, 2 * MINUTE);
            world.runFor(4 * MINUTE);
            calls[i] = world.calls - before;
        }

        assertThat(calls[1]).isLessThan(2 * calls[0]);
    }
}
