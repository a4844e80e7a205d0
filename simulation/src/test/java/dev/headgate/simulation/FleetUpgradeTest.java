package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.rule.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulation's functions answer null, so a node's own version of the rule stands for the answer that it has. */
class FleetUpgradeTest extends SimulationFixture {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKeyThatIsFullUnderOneNodesOldLimitIsNotRefusedWhereTheNewOneIsKnown(boolean far) {
        List<Long> regions = far ? World.STANDARD : World.ALL_NEAR;
        fleet(regions, 2);
        assertThat(request(1, plan(500), "bob").allowed()).isTrue();
        world.runFor(6 * SECOND);
        assertThat(send(plan(20), "bob", 25, 20 * MILLI, 0)).isEqualTo(19);

        for (int i = 0; i < 4; i++) {
            assertThat(atOnce(plan(500), "bob", 1, 100, 1)).isEqualTo(1);
        }
    }

    @Test
    void aBetterPlanIsNotRefusedByANodeThatHasOnlyHeardOfTheKey() {
        Rule rule = perMinute(20).planLimit("pro", 500).build();
        fleet(World.ALL_NEAR, 2);
        var other = world.nodes.get(1).chain(rule);
        assertThat(send(rule, "bob", 25, 20 * MILLI, 0)).isEqualTo(20);

        var upgraded = Waiter.future(other.attempt(new String[] {"bob", "pro"}, 1, Patience.AS_RULED));

        assertThat(await(upgraded).allowed()).isTrue();
    }

    @Test
    void farNodesStillLearnThatAKeyIsFullBeforeTheyOweOnIt() {
        fleet(World.STANDARD, 5);
        assertThat(send(plan(1000), "bob", 4, 20 * MILLI, 1, 2, 3, 4)).isEqualTo(4);
        world.runFor(6 * SECOND);
        assertThat(atOnce(plan(1000), "bob", 1, 996, 0)).isEqualTo(1);
        world.runFor(SECOND);

        assertThat(atOnce(plan(1000), "bob", 40, 1, 1, 2, 3, 4)).isZero();
    }

    private static Rule plan(int limit) {
        return perMinute(limit).limitFrom("contract").build();
    }
}
