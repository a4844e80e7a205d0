package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.OnFailure;
import dev.headgate.config.RedisSettings;
import dev.headgate.decision.Outcome;
import dev.headgate.health.Health.State;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutageTest extends SimulationFixture {
    private final Rule rule = perMinute(1000).build();

    private void freezeMaster() {
        world.masterDown = true;
        world.runFor(10 * SECOND);
    }

    private List<State> states() {
        return world.nodes.stream().map(node -> node.node.state()).toList();
    }

    @ParameterizedTest
    @CsvSource({"OVERLOAD, 5", "OVERLOAD, 2", "OVERLOAD_FAR, 5", "OVERLOAD_FAR, 1", "EVEN, 5", "EVEN, 2", "FAR, 5"})
    void trafficThatKeepsItsShapeStaysUnderTheCeiling(Shape shape, int cutOff) {
        fleet(World.STANDARD, 5);
        User user = new User(world, rule, "u", shape, MINUTE, 8 * MINUTE);
        world.runFor(2 * MINUTE + 10 * SECOND);

        world.nodes.subList(5 - cutOff, 5).forEach(node -> node.link.cut = true);
        world.runFor(4 * MINUTE);
        world.nodes.forEach(node -> node.link.cut = false);
        world.runFor(2 * MINUTE);

        assertThat(user.worstWindow()).isLessThanOrEqualTo(1050);
        assertThat(user.service()).isGreaterThan(0.93);
        assertThat(states()).containsOnly(State.CONNECTED);
    }

    @ParameterizedTest
    @CsvSource({"122, 40", "128, 40", "132, 40", "172, 40", "160, 0", "175, 0"})
    void anOverloadedKeyStaysUnderTheCeilingWhenTheMasterReturnsEmpty(int second, int secondsAway) {
        fleet(World.STANDARD, 5);
        User user = new User(world, rule, "u", Shape.OVERLOAD, MINUTE, 5 * MINUTE);
        world.runFor(second * SECOND);

        world.masterDown = true;
        world.runFor(secondsAway * SECOND);
        redis.forgetAll();
        world.masterDown = false;
        world.runFor((300 - second - secondsAway) * SECOND);

        assertThat(user.worstWindow()).isLessThanOrEqualTo(1050);
        assertThat(user.service()).isGreaterThan(0.97);
    }

    @Test
    void everyNodeStillAdmitsEveryKeyWithinHalfAgainTheCeiling() {
        fleet(World.STANDARD, 5);
        send(rule, "busy", 3000, MINUTE / 3000, 4);
        freezeMaster();
        world.runFor(5 * MINUTE);

        assertThat(send(rule, "busy", 2000, 0, 4)).isEqualTo(1000);
        assertThat(send(rule, "busy", 2000, 0, 0, 1, 2, 3)).isEqualTo(4 * 100);
        assertThat(send(rule, "new", 2000, 0, 0, 1, 2, 3, 4)).isEqualTo(5 * 200);
        assertThat(send(Rule.named("thin").limit(2).per("1m").build(), "", 50, 0, 0, 1, 2, 3, 4))
                .isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({
        "ALLOW, LOCAL_FIRST, ALLOWED",
        "DENY, LOCAL_FIRST, UNAVAILABLE",
        "LOCAL, LOCAL_FIRST, LIMITED",
        "ALLOW, EXACT, ALLOWED",
        "DENY, EXACT, UNAVAILABLE",
        "LOCAL, EXACT, LIMITED"
    })
    void rulesFollowTheirOnFailure(OnFailure policy, Consistency consistency, Outcome beyondTheShare) {
        fleet(World.STANDARD, 5);
        Rule strict = perMinute(10).onFailure(policy).consistency(consistency).build();
        freezeMaster();

        send(strict, "u", 2, 0, 1);

        assertThat(request(1, strict, "u").outcome()).isEqualTo(beyondTheShare);
    }

    @Test
    void anExactRuleWaitsNoLongerThanItsTimeout() {
        fleet(World.STANDARD, 5, RedisSettings.builder().exactTimeout(Duration.ofMillis(500)));
        world.masterDown = true;
        long before = world.now();

        var decision = request(4, perMinute(10).consistency(Consistency.EXACT).build(), "u");

        assertThat(decision.outcome()).isEqualTo(Outcome.UNAVAILABLE);
        assertThat(world.now() - before).isLessThanOrEqualTo(501 * MILLI);
    }

    @Test
    void anEmptiedMasterIsRebuiltWithNothingCountedTwice() {
        fleet(World.ALL_NEAR, 3);
        Rule hourly = Rule.named("hourly").limit(100).per("1h").build();
        world.repeats = 0.5;
        assertThat(send(hourly, "", 60, 100 * MILLI, 0, 1, 2)).isEqualTo(60);
        world.runFor(10 * SECOND);

        redis.forgetAll();
        world.runFor(20 * SECOND);

        assertThat(send(hourly, "", 100, 100 * MILLI, 0)).isEqualTo(40);
    }

    @Test
    void theCoolDownWaitsAMinuteForANodeThatDoesNotReturn() {
        fleet(World.STANDARD, 5);
        world.nodes.get(4).crash();
        redis.forgetAll();

        world.runFor(55 * SECOND);
        assertThat(states().subList(0, 4)).containsOnly(State.COOLING_DOWN);
        world.runFor(15 * SECOND);
        assertThat(states().subList(0, 4)).containsOnly(State.CONNECTED);
    }

    @Test
    void aDeadNodesUsageStaysAndItsUnusedShareReturns() {
        fleet(World.ALL_NEAR, 3);
        Rule hourly = Rule.named("hourly").limit(1000).per("1h").build();
        send(hourly, "", 300, 100 * MILLI, 2);
        world.runFor(6 * SECOND);
        world.nodes.get(2).crash();
        world.runFor(40 * SECOND);

        assertThat(send(hourly, "", 1000, 10 * MILLI, 0, 1)).isEqualTo(700);
    }

    @Test
    void aLongWindowSurvivesManyRestarts() {
        fleet(World.ALL_NEAR, 2);
        Rule daily = Rule.named("daily").limit(1000).per("1d").build();
        for (int restart = 0; restart < 40; restart++) {
            assertThat(send(daily, "", 10, MILLI, 1)).isEqualTo(10);
            var _ = world.nodes.get(1).stopGracefully();
            world.nodes.set(1, world.newNode(1));
            world.runFor(MINUTE);
        }

        assertThat(send(daily, "", 1000, MILLI, 0, 1)).isEqualTo(600);
        assertThat(redis.longestRecord()).isLessThan(800);
    }

    @Test
    void aNodeThatStartsWithoutRedisUsesTheExpectedSplitAndJoinsLater() {
        world = new World(redis, 1, World.ALL_NEAR, 2, RedisSettings.builder().expectedNodes(4));
        world.masterDown = true;
        world.start(1);
        Rule hourly = Rule.named("hourly").limit(100).per("1h").build();

        assertThat(send(hourly, "", 100, 0, 0)).isEqualTo(25);
        world.masterDown = false;
        world.runFor(10 * SECOND);
        assertThat(send(hourly, "", 100, MILLI, 0)).isEqualTo(75);
    }

    @Test
    void aNodeStopsSoonIfTheMasterHasJustDied() {
        fleet(World.STANDARD, 2);
        send(rule, "u", 5, 0, 1);
        world.masterDown = true;

        var left = world.nodes.get(1).stopGracefully();
        world.runFor(5 * SECOND);

        assertThat(left).isCompleted();
    }

    @Test
    void aNodeFartherThanTheSlowCallStaysConnected() {
        fleet(List.of(400 * MILLI), 2);
        world.runFor(2 * MINUTE);

        assertThat(states()).containsOnly(State.CONNECTED);
        assertThat(world.nodes.get(0).engine.health().failedCalls()).isZero();
    }

    @Test
    void eachChangeOfStateIsLoggedOnce() {
        fleet(World.ALL_NEAR, 1);
        List<Level> logged = new ArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                logged.add(record.getLevel());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        NODE_LOG.addHandler(handler);
        NODE_LOG.setLevel(Level.INFO);
        try {
            freezeMaster();
            world.runFor(MINUTE);
            world.masterDown = false;
            world.runFor(MINUTE);
        } finally {
            NODE_LOG.setLevel(Level.OFF);
            NODE_LOG.removeHandler(handler);
        }

        assertThat(logged).containsExactly(Level.WARNING, Level.INFO, Level.INFO);
    }
}
