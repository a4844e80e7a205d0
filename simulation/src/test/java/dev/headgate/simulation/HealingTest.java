package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

/** States that a fleet can get into, and must get out of by itself. */
class HealingTest extends SimulationFixture {
    private void smallFleet(List<Long> regions, int nodes) {
        world = new World(redis, 7, regions, 1, RedisSettings.builder());
        world.maxKeys = 400;
        world.start(nodes);
    }

    @Test
    void aBucketRefillsAfterManyFarNodesHaveOverdrawnItAtOnce() {
        fleet(World.STANDARD, 20);
        Rule thin = perMinute(5).algorithm(Algorithm.TOKEN_BUCKET).build();
        for (int place = 0; place < 20; place++) {
            request(place, thin, "u");
        }

        world.runFor(8 * MINUTE);

        assertThat(send(thin, "u", 5, SECOND, 0)).isEqualTo(5);
    }

    @Test
    void whatWasAdmittedUnderAHigherLimitIsNoDebt() {
        fleet(World.ALL_NEAR, 2);
        send(perMinute(1000).build(), "u", 703, 60 * MILLI, 0);
        Rule lowered = perMinute(5).build();
        world.nodes.forEach(node -> node.adopt(lowered));
        request(0, lowered, "u");

        world.runFor(70 * SECOND);

        assertThat(send(lowered, "u", 10, SECOND, 0, 1)).isEqualTo(5);
    }

    @Test
    void aRecallIsAnsweredAgainWhenTheAnswerIsLost() {
        fleet(World.STANDARD, 5);
        Rule hourly = Rule.named("hourly").limit(1000).per("1h").build();
        request(4, hourly, "").refund();
        world.runFor(6 * SECOND);
        assertThat(send(hourly, "", 510, 0, 0)).isEqualTo(510);

        world.nodes.get(4).link.cut = true;
        world.runFor(300 * MILLI);
        world.nodes.get(4).link.cut = false;
        world.runFor(20 * SECOND);

        assertThat(send(hourly, "", 600, 10 * MILLI, 0)).isEqualTo(490);
    }

    @Test
    void aFarNodeThatRestartsAfterACrashServesWhileItsOldSelfIsStillAMember() {
        fleet(World.STANDARD, 5);
        world.nodes.get(4).crash();
        world.nodes.set(4, world.newNode(4));

        world.runFor(9 * SECOND);

        assertThat(request(4, perMinute(1000).build(), "u").allowed()).isTrue();
        assertThat(world.nodes.get(4).node.joined()).isCompleted();
    }

    @Test
    void anExactRuleWithAShortWindowMovesOnToAnotherNode() {
        fleet(World.ALL_NEAR, 2);
        Rule exact = perMinute(10).per("1s").consistency(Consistency.EXACT).build();

        for (int turn = 0; turn < 6; turn++) {
            long before = world.now();
            assertThat(send(exact, "u", 10, 0, turn % 2)).isEqualTo(10);
            assertThat(world.now() - before).isLessThan(50 * MILLI);
            world.runFor(1_100 * MILLI);
        }
    }

    @Test
    void nearNodesStopWaitingForOneThatHasMissedAHeartbeat() {
        fleet(World.ALL_NEAR, 3);
        Rule rule = perMinute(1000).build();
        send(rule, "stored", 300, 10 * MILLI, 2);
        world.nodes.get(2).crash();
        world.runFor(7 * SECOND);

        for (String key : List.of("cold", "stored")) {
            send(rule, key, 900, MILLI, 0);
            long before = world.now();
            assertThat(send(rule, key, 20, 0, 0)).isZero();
            assertThat(world.now() - before).isLessThan(50 * MILLI);
        }
    }

    @Test
    void manyKeysThatOnlyRenewAreReportedOnceAPeriod() {
        smallFleet(World.ALL_NEAR, 1);
        Rule permits = perMinute(10).per("10m").algorithm(Algorithm.CONCURRENCY).build();
        for (int key = 0; key < 150; key++) {
            request(0, permits, "u" + key);
        }
        world.runFor(SECOND);
        long before = world.calls;

        world.runFor(10 * SECOND);

        assertThat(world.calls - before).isLessThan(10);
    }

    @Test
    void aFloodOnAKeyThatAFarNodeHasSpentIsNotReportedUntilRoomIsNear() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(100).per("5m").build();
        long start = world.now();
        assertThat(send(rule, "u", 200, 100 * MILLI, 4)).isEqualTo(100);
        WatchedMaster master = world.nodes.get(4).master;
        long before = master.entries;

        assertThat(send(rule, "u", 2_600, 100 * MILLI, 4)).isZero();
        assertThat(master.entries).isEqualTo(before);

        assertThat(world.now() - start).isLessThan(290 * SECOND);
        assertThat(send(rule, "u", 320, 100 * MILLI, 4)).isEqualTo(100);
    }

    @Test
    void aFloodOfKeysOnAFarNodeKeepsNoJoinerWaiting() {
        smallFleet(List.of(100 * MILLI), 1);
        Rule rule = perMinute(1000).build();
        for (int key = 0; key < 8_000; key++) {
            if (key == 2_000) {
                world.nodes.add(world.newNode(1));
            }
            request(0, rule, "u" + key);
            world.runFor(MILLI / 2);
        }

        assertThat(world.nodes.get(1).node.joined()).isCompleted();
    }
}
