package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import dev.headgate.simulation.Completions.Completion;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Costs that are known only afterwards, in a fleet. */
class SettlingTest extends SimulationFixture {
    /** Bursts of calls with long prompts, of which a few generate far more than they were given. */
    private static List<Completion> calls(long seed) {
        var random = new SplittableRandom(seed);
        List<Completion> calls = new ArrayList<>();
        for (long at = 0; at < 4 * MINUTE; at += random.nextLong(random.nextInt(25) == 0 ? 25 * SECOND : 200 * MILLI)) {
            calls.add(
                    new Completion(at, 1 + random.nextInt(3000), random.nextInt(random.nextInt(10) == 0 ? 1900 : 60)));
        }
        return calls;
    }

    @ParameterizedTest
    @CsvSource({"SLIDING_WINDOW, 50000", "SLIDING_WINDOW, 20000", "FIXED_WINDOW, 100000"})
    void theBillIsExactAndOnlyWhatIsUnsettledPassesTheCeiling(Algorithm algorithm, int limit) {
        List<Completion> calls = calls(limit);

        Completions.Result result = Completions.run(redis, calls, algorithm, limit, 5);

        assertThat(result.admitted()).isBetween(30, calls.size() - 1);
        assertThat(result.recorded()).containsOnly(result.trueTotal());
        assertThat(result.unexplained()).isZero();
        assertThat(result.falseRefusals()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "SLIDING_WINDOW, LOCAL_FIRST, 58, 62",
        "SLIDING_WINDOW, EXACT, 58, 62",
        "TOKEN_BUCKET, LOCAL_FIRST, 640, 730",
        "TOKEN_BUCKET, EXACT, 640, 730"
    })
    void oneNodesSettlementPastTheLimitStopsAllNodesUntilItHasExpired(
            Algorithm algorithm, Consistency consistency, int leastSeconds, int mostSeconds) {
        fleet(World.STANDARD, 5);
        Rule rule =
                perMinute(10_000).algorithm(algorithm).consistency(consistency).build();
        assertThat(atOnce(rule, "u", 12, 100, 0, 1, 2, 3)).isEqualTo(12);
        Decision call = await(world.nodes.get(3).request(rule, "u", 100));

        call.settle(120_000);
        world.runFor(600 * MILLI);

        List<Decision> later = decideAtOnce(rule, "u", 5, 100, 0, 1, 2, 3, 4);
        assertThat(later).extracting(Decision::outcome).containsOnly(Outcome.LIMITED);
        assertThat(later)
                .allSatisfy(refusal -> assertThat(refusal.retryAfter())
                        .isBetween(Duration.ofSeconds(leastSeconds), Duration.ofSeconds(mostSeconds)));
        world.runFor((leastSeconds - 2) * SECOND);
        assertThat(atOnce(rule, "u", 5, 100, 0, 1, 2, 3, 4)).isZero();
        world.runFor((mostSeconds - leastSeconds + 2) * SECOND);
        assertThat(atOnce(rule, "u", 5, 100, 0, 1, 2, 3, 4)).isEqualTo(5);
    }
}
