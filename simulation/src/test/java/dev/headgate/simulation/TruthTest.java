package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a client is told holds for the whole fleet. */
class TruthTest extends SimulationFixture {
    private Quota quota(int place, Rule rule) {
        return await(world.nodes.get(place).chain(rule).askQuota("u"));
    }

    @ParameterizedTest
    @EnumSource
    void aQuotaAndACostOfNothingTellTheFleetsFigureAndKeepNoCounter(Consistency consistency) {
        fleet(World.STANDARD, 3);
        Rule monthly = perMinute(1000).per("30d").consistency(consistency).build();
        assertThat(atOnce(monthly, "u", 900, 1, 1)).isEqualTo(900);
        world.runFor(6 * SECOND);
        await(world.nodes.get(1).stopGracefully());
        world.nodes.set(1, world.newNode(1));
        world.runFor(Duration.ofMinutes(10).toNanos());

        for (int place = 0; place < 3; place++) {
            Decision free = await(world.nodes.get(place).request(monthly, "u", 0));

            assertThat(quota(place, monthly).remaining()).isEqualTo(100);
            assertThat(quota(place, monthly).resetAfter())
                    .isBetween(Duration.ofDays(30).minusMinutes(11), Duration.ofDays(30));
            assertThat(free.remaining(0)).isEqualTo(100);
            assertThat(free.knowsRemaining(0)).isTrue();
            assertThat(world.nodes.get(place).engine.trackedKeys()).isZero();
        }
    }

    @Test
    void pollingAQuotaCostsTheMasterNoMoreTheFasterItGoes() {
        fleet(World.ALL_NEAR, 2);
        Rule rule = perMinute(1000).build();
        long before = world.calls;

        for (int i = 0; i < 1_000; i++) {
            quota(0, rule);
            world.runFor(MILLI);
        }

        assertThat(world.calls - before).isLessThan(10);
    }

    @Test
    void aFloodOfQuestionsHoldsUpNoBanAndEndsWithTheNode() {
        fleet(List.of(80 * MILLI), 2);
        Rule banning = perMinute(1).ban("1h").build();
        world.nodes.get(1).adopt(banning);
        request(0, banning, "u");
        var questions = IntStream.range(0, 25_000)
                .mapToObj(key -> world.nodes.get(0).request(banning, "other" + key, 0))
                .toList();

        request(0, banning, "u");
        world.runFor(200 * MILLI);
        world.nodes.get(0).crash();

        assertThat(questions).allMatch(CompletableFuture::isDone);
        assertThat(request(1, banning, "u").retryAfter().toMinutes()).isEqualTo(59);
    }

    @Test
    void aQuotaIsWhatTheNodeKnowsWhileTheMasterIsSilent() {
        fleet(World.STANDARD, 3);
        Rule rule = perMinute(1000).build();
        send(rule, "u", 10, 0, 1);
        world.masterDown = true;

        assertThat(quota(1, rule).remaining()).isEqualTo(990);
    }

    @Test
    void aLongWindowHasNoFigureUntilTheMasterHasAnswered() {
        fleet(World.STANDARD, 3);
        Rule hourly = perMinute(1000).per("1h").build();
        atOnce(hourly, "u", 100, 1, 0);
        world.runFor(6 * SECOND);

        Decision first = request(2, hourly, "u");
        world.runFor(200 * MILLI);
        Decision second = request(2, hourly, "u");

        assertThat(first.knowsRemaining(0)).isFalse();
        assertThat(second.knowsRemaining(0)).isTrue();
        assertThat(second.remaining(0)).isEqualTo(898);
    }

    @ParameterizedTest
    @CsvSource({"5m, 20", "5m, 700", "1d, 20"})
    void remainingFollowsOtherNodesWhileThisOneIsIdle(String per, int elsewhere) {
        fleet(World.STANDARD, 3);
        Rule rule = perMinute(1000).per(per).build();
        request(2, rule, "u");
        world.runFor(MINUTE);

        atOnce(rule, "u", elsewhere, 1, 0, 1);
        world.runFor(10 * SECOND);

        assertThat(request(2, rule, "u").remaining(0)).isEqualTo(1000 - elsewhere - 2);
    }

    @Test
    void usageElsewhereStopsCountingWhenItExpires() {
        fleet(World.STANDARD, 3);
        Rule rule = perMinute(1000).build();
        atOnce(rule, "u", 50, 1, 0);
        world.runFor(40 * SECOND);
        request(2, rule, "u");
        world.runFor(10 * SECOND);
        assertThat(request(2, rule, "u").remaining(0)).isEqualTo(948);

        world.runFor(11 * SECOND);

        assertThat(request(2, rule, "u").remaining(0)).isEqualTo(997);
    }

    @ParameterizedTest
    @CsvSource({
        "SLIDING_WINDOW, 5, 1",
        "SLIDING_WINDOW, 100, 1",
        "SLIDING_WINDOW, 100, 7",
        "FIXED_WINDOW, 100, 1",
        "TOKEN_BUCKET, 5, 1",
        "TOKEN_BUCKET, 100, 1"
    })
    void aClientThatObeysRetryAfterIsServedOnAnyNode(Algorithm algorithm, int limit, int cost) {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(limit).algorithm(algorithm).cost(cost).build();
        int retries = 0;

        for (int i = 0; retries < 18; i++) {
            Decision decision = request(world.random.nextInt(1, 5), rule, "u");
            if (!decision.allowed()) {
                retries++;
                // The header has whole seconds.
                world.runFor((decision.retryAfter().toSeconds() + 1) * SECOND);
                assertThat(request(world.random.nextInt(1, 5), rule, "u").allowed())
                        .as("%s, request %d", rule, i)
                        .isTrue();
            }
            world.runFor(world.random.nextLong(100 * MILLI));
        }
    }
}
