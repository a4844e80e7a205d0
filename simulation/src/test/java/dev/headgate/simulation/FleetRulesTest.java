package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.Scope;
import dev.headgate.config.RedisSettings;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Tally;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FleetRulesTest extends SimulationFixture {
    @ParameterizedTest
    @EnumSource(names = {"SLIDING_WINDOW", "FIXED_WINDOW", "TOKEN_BUCKET"})
    void eachAlgorithmServesItsRateUnderOverload(Algorithm algorithm) {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(1000).algorithm(algorithm).build();
        User user = new User(world, rule, "u", Shape.OVERLOAD, MINUTE, 7 * MINUTE);
        long start = world.now();

        world.runFor(7 * MINUTE);

        assertThat(user.admitted.between(start + 110 * SECOND, start + 410 * SECOND))
                .isBetween(4_850, 5_250);
    }

    @ParameterizedTest
    @EnumSource(names = {"SLIDING_WINDOW", "FIXED_WINDOW", "TOKEN_BUCKET"})
    void eachAlgorithmServesAUserWhoHops(Algorithm algorithm) {
        fleet(World.STANDARD, 5);
        User user =
                new User(world, perMinute(1000).algorithm(algorithm).build(), "u", Shape.HOPPING, MINUTE, 5 * MINUTE);

        world.runFor(5 * MINUTE);

        assertThat(user.admitted.size() / (double) user.calls.size()).isGreaterThan(0.99);
    }

    @Test
    void aBanReachesEveryNodeAlsoOneThatJoinsLater() {
        fleet(World.STANDARD, 5);
        Rule login = perMinute(5).ban("10m").build();
        assertThat(send(login, "a|b\\\n\uD800", 6, SECOND, 0, 1, 2, 3, 4)).isEqualTo(5);

        world.runFor(5 * MINUTE);
        world.nodes.add(world.newNode(5));
        world.runFor(5 * SECOND);

        assertThat(send(login, "a|b\\\n\uD800", 6, 0, 0, 1, 2, 3, 4, 5)).isZero();
        world.runFor(6 * MINUTE);
        assertThat(send(login, "a|b\\\n\uD800", 5, SECOND, 0, 1, 2, 3, 4)).isEqualTo(5);
    }

    @Test
    void anEmptyShareBansNobody() {
        fleet(World.STANDARD, 5, RedisSettings.builder().maxWait(Duration.ZERO));
        Rule rule = perMinute(1000).ban("10m").build();

        assertThat(send(rule, "u", 200, 0, 4)).isLessThan(200);
        world.runFor(SECOND);
        assertThat(request(4, rule, "u").allowed()).isTrue();
    }

    @Test
    void aResetFreesAKeyOnEveryNode() {
        fleet(World.STANDARD, 5);
        Rule login = perMinute(5).ban("10m").build();
        send(login, "u", 10, SECOND, 0, 1, 2, 3, 4);

        var reset = world.nodes.get(2).chain(login).reset("u").toCompletableFuture();
        world.runFor(SECOND);

        assertThat(reset).isCompleted();
        assertThat(send(login, "u", 10, SECOND, 4, 3, 2, 1, 0)).isEqualTo(5);
    }

    @Test
    void refundedRequestsLeaveTheWholeLimitToFailures() {
        fleet(World.STANDARD, 5);
        // Long enough for the failures to outlast the waits for them, since they are never settled.
        Rule login = perMinute(5).per("15m").count(Count.FAILURES).build();
        for (int i = 0; i < 20; i++) {
            Decision good = request(i % 5, login, "u");
            assertThat(good.allowed()).isTrue();
            world.runFor(200 * MILLI);
            good.complete(true);
            world.runFor(800 * MILLI);
        }

        assertThat(send(login, "u", 20, SECOND, 0, 1, 2, 3, 4)).isEqualTo(5);
    }

    @Test
    void permitsMoveBetweenNodesAndComeBackFromADeadOne() {
        fleet(World.ALL_NEAR, 3);
        Rule export =
                Rule.named("export").limit(4).algorithm(Algorithm.CONCURRENCY).build();
        List<Decision> held = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            held.add(request(0, export, ""));
        }
        assertThat(held).allMatch(Decision::allowed);
        world.runFor(2 * MINUTE);
        assertThat(send(export, "", 2, 0, 1, 2)).isZero();

        held.get(0).close();
        world.runFor(100 * MILLI);
        assertThat(send(export, "", 2, 0, 1, 2)).isEqualTo(1);

        world.nodes.get(0).crash();
        world.runFor(40 * SECOND);
        assertThat(send(export, "", 10, 0, 1, 2)).isEqualTo(3);
    }

    @Test
    void aQueuedRequestGetsRoomThatAnotherNodeFrees() {
        fleet(World.STANDARD, 5);
        Rule rule = Rule.named("queued").limit(4).per("10s").queue("15s").build();
        send(rule, "", 4, 300 * MILLI, 1);
        long before = world.now();

        assertThat(request(4, rule, "").allowed()).isTrue();
        assertThat(world.now() - before).isBetween(8 * SECOND, 10 * SECOND);
    }

    @Test
    void aRetryAtRetryAfterSucceedsOnAnyNode() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(5).build();
        send(rule, "u", 5, 3 * SECOND, 0, 1, 2, 3, 4);

        for (int place = 0; place < 5; place++) {
            Duration wait = request(place, rule, "u").retryAfter();
            assertThat(wait).isPositive();
            world.runFor(wait.toNanos());
            assertThat(request(place, rule, "u").allowed()).isTrue();
            world.runFor(SECOND);
        }
    }

    @Test
    void retryAfterIsTrueWhenOnlyACheaperRequestWouldFit() {
        fleet(World.ALL_NEAR, 3);
        Rule rule = perMinute(100).cost(30).build();
        assertThat(send(rule, "u", 3, SECOND, 0, 1, 2)).isEqualTo(3);

        Duration wait = request(1, rule, "u").retryAfter();

        assertThat(wait).isBetween(Duration.ofSeconds(57), Duration.ofSeconds(58));
        world.runFor(wait.toNanos());
        assertThat(request(1, rule, "u").allowed()).isTrue();
    }

    @Test
    void aRaisedLimitFreesAFullKeyAtOnce() {
        fleet(World.ALL_NEAR, 3);
        Rule rule = perMinute(10).build();
        assertThat(send(rule, "u", 30, MILLI, 0, 1, 2)).isEqualTo(10);

        world.nodes.forEach(node -> node.adopt(perMinute(25).build()));

        assertThat(send(rule, "u", 30, MILLI, 0, 1, 2)).isEqualTo(15);
    }

    @Test
    void costsOverridesAndPaceHoldAcrossTheFleet() {
        fleet(World.ALL_NEAR, 3);
        Rule costly = perMinute(100).cost(7).keyLimit("vip", 700).build();
        Rule paced = Rule.named("paced").limit(200).per("1m").pace("10s").build();

        assertThat(send(costly, "u", 50, MILLI, 0, 1, 2)).isEqualTo(14);
        assertThat(send(costly, "vip", 200, MILLI, 0, 1, 2)).isEqualTo(100);
        assertThat(send(paced, "", 100, MILLI, 0, 1, 2)).isEqualTo(34);
    }

    @ParameterizedTest
    @EnumSource
    void aBucketWhoseOverrideRoundsItsBurstRefillsAtTheOverridesRate(Consistency consistency) {
        fleet(World.ALL_NEAR, 3);
        Rule rule = perMinute(600)
                .algorithm(Algorithm.TOKEN_BUCKET)
                .burst(10)
                .keyLimit("slow", 6)
                .consistency(consistency)
                .build();
        User user = new User(world, rule, "slow", MINUTE);

        for (int i = 0; i < 350; i++) {
            user.send(i % 3, 1);
            world.runFor(100 * MILLI);
        }

        assertThat(user.admitted.size()).isEqualTo(1 + 3);
    }

    @Test
    void aNodeScopedRuleIsNotShared() {
        fleet(World.ALL_NEAR, 3);

        assertThat(send(perMinute(10).scope(Scope.NODE).build(), "u", 60, MILLI, 0, 1, 2))
                .isEqualTo(30);
    }

    @Test
    void aShadowRuleCountsWhatTheFleetWouldReject() {
        fleet(World.STANDARD, 5);
        Rule shadow = perMinute(100).mode(Mode.SHADOW).build();

        assertThat(send(shadow, "u", 300, 100 * MILLI, 0, 1, 2, 3, 4)).isEqualTo(300);
        long[] shadowed = new long[1];
        world.nodes.forEach(node ->
                node.engine.rules().tallies().forEach(tally -> shadowed[0] += tally.count(Tally.Event.SHADOWED)));
        assertThat(shadowed[0]).isBetween(193L, 202L);
    }
}
