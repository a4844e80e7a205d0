package dev.headgate.benchmarks.simulation;

import static dev.headgate.benchmarks.simulation.World.MILLI;
import static dev.headgate.benchmarks.simulation.World.SECOND;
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

class PromisesTest extends SimulationFixture {
    @Test
    void seededFaultsBreakNoPromise() {
        var results = LongStream.rangeClosed(281, 340)
                .mapToObj(seed -> FaultRun.run(redis, seed))
                .toList();

        assertThat(results).filteredOn(result -> !result.violations().isEmpty()).isEmpty();
        assertThat(results.stream().mapToLong(FaultRun.Result::strict).sum()).isGreaterThan(10_000);
    }

    @Test
    void aSeedReplaysItsRun() {
        assertThat(FaultRun.run(redis, 3)).isEqualTo(FaultRun.run(redis, 3));
    }

    @ParameterizedTest
    @CsvSource({"false, 5, 1000", "false, 20, 1000", "false, 5, 100", "true, 5, 1000"})
    void everyShapeIsServedUnderTheCeiling(boolean near, int nodes, int limit) {
        var cells = Matrix.run(redis, near ? World.ALL_NEAR : World.STANDARD, nodes, limit, Duration.ofMinutes(1));

        assertThat(cells).allSatisfy(cell -> {
            assertThat((long) cell.worst()).as("%s", cell.shape()).isLessThanOrEqualTo(cell.ceiling());
            assertThat(cell.service()).as("%s", cell.shape()).isGreaterThanOrEqualTo(cell.promised());
        });
    }

    @Test
    void aFarNodeNeverWaits() {
        fleet(World.STANDARD, 5);
        User user = new User(world, perMinute(100).build(), "u", Shape.OVERLOAD_FAR, MINUTE, 2 * MINUTE);

        world.runFor(2 * MINUTE);

        assertThat(user.admitted.size()).isPositive();
        assertThat(user.longestWaitNanos).isZero();
    }

    @ParameterizedTest
    @CsvSource({"5, 1000", "20, 1000", "20, 100"})
    void aNearNodeDoesNotWaitForFarOnes(int nodes, int limit) {
        fleet(World.STANDARD, nodes);
        List<User> users = List.of(Shape.OVERLOAD, Shape.OVERLOAD_HOPPING, Shape.FLOOD).stream()
                .map(shape -> new User(world, perMinute(limit).build(), shape.name(), shape, MINUTE, 3 * MINUTE))
                .toList();

        world.runFor(3 * MINUTE);

        assertThat(users).allSatisfy(user -> assertThat(user.longestWaitNanos).isLessThan(20 * MILLI));
    }

    @Test
    void withoutMaxWaitNearNodesBehaveAsFar() {
        fleet(World.ALL_NEAR, 3, RedisSettings.builder().maxWait(Duration.ZERO));
        User user = new User(world, perMinute(100).build(), "u", Shape.OVERLOAD, MINUTE, MINUTE);

        world.runFor(MINUTE);

        assertThat(user.longestWaitNanos).isZero();
        assertThat(user.worstWindow()).isBetween(98, 105);
    }

    @Test
    void aColdBurstOnAFarNodeGetsItsColdShareAndOverdraft() {
        fleet(World.STANDARD, 5);

        assertThat(send(perMinute(1000).build(), "a", 500, 0, 4)).isEqualTo(100 + 10);
        world.nodes.get(4).adopt(perMinute(1000).tolerance(0.5).build());
        assertThat(send(perMinute(1000).build(), "c", 500, 0, 4)).isEqualTo(100 + 100);
    }

    @Test
    void whatPassesTheToleranceIsRepaid() {
        fleet(World.STANDARD, 20);
        Rule rule = perMinute(5).build();
        int[] all = IntStream.range(0, 20).toArray();

        int first = send(rule, "u", 20, 0, all);
        world.runFor(SECOND);
        int later = send(rule, "u", 599, SECOND, all);

        assertThat(first).isBetween(16, 21);
        assertThat(first + later).isBetween(40, 10 * 5);
    }

    @Test
    void sharesFollowDemandWithinASecond() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(1000).build();
        long gap = MINUTE / 800;
        send(rule, "u", 1600, gap, 1);

        assertThat(send(rule, "u", (int) (SECOND / gap), gap, 4)).isEqualTo(SECOND / gap);
        assertThat(world.nodes.get(4).master.share).isGreaterThan((int) (2 * SECOND / gap));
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
            var unused = new User(world, rule, "u", Shape.OVERLOAD, MINUTE, 2 * MINUTE);
            world.runFor(4 * MINUTE);
            calls[i] = world.calls - before;
        }

        assertThat(calls[1]).isLessThan(2 * calls[0]);
    }
}
