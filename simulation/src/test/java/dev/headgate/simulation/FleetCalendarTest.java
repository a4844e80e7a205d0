package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headgate.annotations.CalendarUnit;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The nodes' own clocks are up to five minutes off. */
class FleetCalendarTest extends SimulationFixture {
    private static final Rule PLAN = Rule.named("plan")
            .limit(200)
            .calendar(CalendarUnit.MONTH)
            .zone("Asia/Kathmandu")
            .tolerance(0)
            .by("user")
            .build();
    private static final long END = (Instant.parse("2027-01-31T18:15:00Z").toEpochMilli() - World.EPOCH_MILLIS) * MILLI;
    private static final long NEXT_END = END + 28 * 24 * 60 * MINUTE;

    @Test
    void aMonthEndsOnEveryNodeWhenTheMasterSaysSo() {
        fleet(World.STANDARD, 0);
        restartAt(END - 2 * MINUTE, 5);
        assertThat(send(PLAN, "ann", 230, 20 * MILLI, 0, 1, 2, 3, 4)).isEqualTo(200);

        world.runFor(END - 2 * SECOND - world.now());
        for (int place = 0; place < 5; place++) {
            assertRefusedUntil(place, END);
        }

        world.runFor(END + 300 * MILLI - world.now());
        assertThat(send(PLAN, "ann", 200, 20 * MILLI, 4, 3, 2, 1, 0)).isEqualTo(200);
        assertRefusedUntil(2, NEXT_END);
    }

    @Test
    void usageOfNodesThatAreLongGoneEndsWithItsMonth() {
        fleet(World.ALL_NEAR, 0);
        for (int deploy = 1; deploy <= 10; deploy++) {
            restartAt(deploy * 60L * MINUTE, 2);
            assertThat(send(PLAN, "ann", 20, 20 * MILLI, 0, 1)).isEqualTo(20);
        }

        restartAt(END - 20 * SECOND, 2);
        assertRefusedUntil(0, END);

        world.runFor(END + 50 * MILLI - world.now());
        assertThat(send(PLAN, "ann", 210, 5 * MILLI, 1, 0)).isEqualTo(200);
    }

    @Test
    void aDearRequestIsToldOfThePeriodsEndAndOfNoLaterTime() {
        fleet(World.ALL_NEAR, 0);
        restartAt(END - 60 * MINUTE, 2);
        assertThat(atOnce(PLAN, "ann", 1, 200, 0)).isEqualTo(1);
        assertRefusedUntil(1, END);

        Decision dear = decideAtOnce(PLAN, "ann", 1, 150, 1).get(0);

        assertThat(world.now() + dear.retryAfter().toNanos()).isCloseTo(END, within(SECOND));
    }

    /** Time passes quickly while no node runs. */
    private void restartAt(long time, int nodes) {
        List.copyOf(world.nodes).forEach(node -> {
            await(node.stopGracefully());
            node.engine.tables().close();
        });
        world.nodes.clear();
        world.runFor(time - world.now());
        world.start(nodes);
    }

    private void assertRefusedUntil(int place, long end) {
        Decision refusal = request(place, PLAN, "ann");

        assertThat(refusal.allowed()).isFalse();
        assertThat(world.now() + refusal.retryAfter().toNanos()).isBetween(end, end + SECOND / 2);
    }
}
