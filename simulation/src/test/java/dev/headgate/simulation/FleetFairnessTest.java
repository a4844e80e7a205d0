package dev.headgate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Priority;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.simulation.Contest.Pattern;
import dev.headgate.simulation.Contest.Sender;
import dev.headgate.simulation.Fairness.Placement;
import dev.headgate.simulation.Fairness.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetFairnessTest extends SimulationFixture {
    private static final long SEED = 2;

    @ParameterizedTest
    @CsvSource({
        "SLIDING_WINDOW, ALONE, RANDOM, off",
        "SLIDING_WINDOW, ALONE, EVEN, off",
        "SLIDING_WINDOW, ALONE, PAGES, 500ms",
        "TOKEN_BUCKET, ALONE, PULSES, off",
        "SLIDING_WINDOW, EVERYWHERE, RANDOM, off",
        "SLIDING_WINDOW, APART, PAGES, off",
        "SLIDING_WINDOW, AMONG, PULSES, off",
        "SLIDING_WINDOW, TOGETHER, PAGES, off",
        "SLIDING_WINDOW, SCATTERED, EVEN, off",
        "TOKEN_BUCKET, APART, RANDOM, off"
    })
    void theLightTenantIsServedAndTheLimitIsUsed(
            Algorithm algorithm, Placement placement, Pattern pattern, String queue) {
        RuleBuilder rule = placement.rule(algorithm).fairBy("tenant").queue(queue);
        int seconds = placement == Placement.ALONE ? 60 : placement == Placement.APART ? 30 : 10;

        Result result =
                Fairness.tenants(placement.world(redis, SEED), rule, placement, pattern, Pattern.RANDOM, 3, seconds);

        assertThat(result.light().served()).isGreaterThanOrEqualTo(0.99);
        assertThat(result.contest().used()).isGreaterThanOrEqualTo(0.95);
        assertThat(result.other().admittedPerSecond()).isGreaterThan(35);
        int ceiling = placement == Placement.ALONE ? 100 : 105;
        assertThat(result.contest().most())
                .isLessThanOrEqualTo(algorithm == Algorithm.TOKEN_BUCKET ? 2 * ceiling : ceiling);
    }

    @ParameterizedTest
    @CsvSource({"SLIDING_WINDOW", "CONCURRENCY"})
    void criticalTrafficInOneRegionGetsMoreThanThatRegionsPart(Algorithm algorithm) {
        RuleBuilder rule = Placement.APART.rule(algorithm).priority();

        Result result =
                Fairness.classes(Placement.APART.world(redis, SEED), rule, Placement.APART, Pattern.RANDOM, 3, 10);

        assertThat(result.light().served()).isGreaterThanOrEqualTo(0.995);
        assertThat(result.other().served()).isGreaterThanOrEqualTo(0.98);
        assertThat(result.contest().used()).isGreaterThanOrEqualTo(0.85);
        assertThat(result.contest().most()).isLessThanOrEqualTo(105);
    }

    @Test
    void anExactRuleServesTheLightTenantWithinItsLimit() {
        RuleBuilder rule =
                Placement.APART.rule(Algorithm.SLIDING_WINDOW).fairBy("tenant").consistency(Consistency.EXACT);

        Result result = Fairness.tenants(
                Placement.APART.world(redis, SEED), rule, Placement.APART, Pattern.RANDOM, Pattern.RANDOM, 3, 8);

        assertThat(result.light().served()).isGreaterThanOrEqualTo(0.95);
        assertThat(result.contest().most()).isLessThanOrEqualTo(100);
    }

    @Test
    void aLimitOfAMinuteIsDividedFromItsSecondWindowOn() {
        RuleBuilder rule = Placement.APART
                .rule(Algorithm.SLIDING_WINDOW)
                .limit(600)
                .per("1m")
                .fairBy("tenant");
        Contest contest = new Contest(Placement.APART.world(redis, SEED), 70, 180, rule.build());
        Sender light = contest.send("light", Priority.NORMAL, Pattern.RANDOM, 1, 4);
        contest.send("heavy", Priority.NORMAL, Pattern.RANDOM, 20, 0, 2);

        contest.run();

        assertThat(light.served()).isGreaterThanOrEqualTo(0.98);
        assertThat(contest.used()).isGreaterThanOrEqualTo(0.9);
        assertThat(contest.most()).isLessThanOrEqualTo(630);
    }

    @Test
    void theCensusEndsWhenFairByIsRemoved() {
        world = Placement.APART.world(redis, SEED);
        RuleBuilder rule = Placement.APART.rule(Algorithm.SLIDING_WINDOW).per("1m");
        Rule plain = rule.build();
        Contest contest = new Contest(world, 0, 10, rule.fairBy("tenant").build());
        contest.send("heavy", Priority.NORMAL, Pattern.RANDOM, 20, 0, 2);
        contest.run();
        WatchedMaster master = world.nodes.get(0).master;
        long before = master.censuses;

        world.nodes.forEach(node -> node.adopt(plain));
        world.runFor(5 * World.SECOND);

        assertThat(master.censuses).isPositive().isEqualTo(before);
    }

    @Test
    void aFleetWithinItsLimitRefusesNobody() {
        RuleBuilder rule =
                Placement.APART.rule(Algorithm.SLIDING_WINDOW).fairBy("tenant").priority();
        Contest contest = new Contest(Placement.APART.world(redis, SEED), 0, 10, rule.build());
        Sender low = contest.send("heavy", Priority.LOW, Pattern.EVEN, 75, 0, 1, 2, 3, 4);
        contest.send("light", Priority.CRITICAL, Pattern.EVEN, 10, 4);

        contest.run();

        assertThat(low.served()).isEqualTo(1);
    }

    @Test
    void eachNodeGoesOnDividingItsShareInAnOutage() {
        world = Placement.AMONG.world(redis, SEED);
        world.after(4 * World.SECOND, () -> world.masterDown = true);
        RuleBuilder rule = Placement.AMONG.rule(Algorithm.SLIDING_WINDOW).fairBy("tenant");
        Contest contest = new Contest(world, 10, 20, rule.build());
        Sender light = contest.send("light", Priority.NORMAL, Pattern.EVEN, 4, 4);
        contest.send("heavy", Priority.NORMAL, Pattern.RANDOM, 300, 0, 1, 2, 3, 4);

        contest.run();

        assertThat(light.served()).isGreaterThanOrEqualTo(0.99);
        assertThat(contest.used()).isBetween(0.85, 1.1);
    }
}
