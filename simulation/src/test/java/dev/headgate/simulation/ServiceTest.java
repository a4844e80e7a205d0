package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.health.Health.State;
import dev.headgate.internal.engine.Bundle;
import dev.headgate.internal.engine.Patience;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A client within its limit is served, whatever its traffic and whatever happens to the fleet. */
class ServiceTest extends SimulationFixture {
    private static final Rule LOGIN =
            Rule.named("login").limit(5).per("15m").by("user").build();

    @ParameterizedTest
    @ValueSource(ints = {3, 80})
    void burstsThatGoRoundTheNodesAreServedAndSoonWithoutAWait(int millis) {
        fleet(List.of(millis * MILLI), 5);
        Rule rule = perMinute(1000).build();
        User user = new User(world, rule, "u", MINUTE);

        for (int burst = 0; burst < 45; burst++) {
            for (int i = 0; i < 30; i++) {
                user.send(burst % 5, 1);
            }
            world.runFor(4 * SECOND);
        }

        assertThat(user.admitted.size()).isEqualTo(45 * 30);
        assertThat(user.calls.stream()
                        .skip(25 * 30)
                        .filter(call -> call.answeredAt > call.askedAt)
                        .count())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "SLIDING_WINDOW, 1m, 3, 3",
        "SLIDING_WINDOW, 1m, 20, 150",
        "SLIDING_WINDOW, 1s, 3, 150",
        "SLIDING_WINDOW, 1s, 20, 3",
        "TOKEN_BUCKET, 1m, 3, 150",
        "TOKEN_BUCKET, 1m, 20, 3",
        "FIXED_WINDOW, 1m, 20, 300"
    })
    void aNewUsersBurstIsServed(Algorithm algorithm, String per, int nodes, int millis) {
        fleet(List.of(millis * MILLI), nodes);
        Rule rule = perMinute(100).per(per).algorithm(algorithm).build();

        assertThat(atOnce(rule, "page", 30, 1, 0)).isEqualTo(30);
        assertThat(atOnce(rule, "most", 90, 1, 1)).isEqualTo(90);
    }

    @Test
    void permitsAreServedInParallelOnAFarNodeAndThenOnAnother() {
        fleet(World.STANDARD, 5);
        Rule rule =
                Rule.named("export").limit(5).algorithm(Algorithm.CONCURRENCY).build();

        for (int place : new int[] {4, 4, 3, 0, 4}) {
            List<Decision> held = decideAtOnce(rule, "", 4, 1, place);
            assertThat(held).allMatch(Decision::allowed);
            held.forEach(Decision::close);
        }
    }

    @Test
    void dearRequestsAreServedAsFarAsTheyFitAndNoFurther() {
        fleet(List.of(3 * MILLI), 4);
        Rule rule = perMinute(10_000).build();

        assertThat(atOnce(rule, "one node", 4, 2_000, 0)).isEqualTo(4);
        assertThat(atOnce(rule, "each node", 4, 2_000, 0, 1, 2, 3)).isEqualTo(4);
        assertThat(decideAtOnce(rule, "two", 2, 9_000, 0, 1))
                .extracting(Decision::outcome)
                .containsExactlyInAnyOrder(Outcome.ALLOWED, Outcome.LIMITED);
    }

    @Test
    void aSmallLimitThatIsSprayedOverTheFleetAdmitsExactlyThat() {
        fleet(World.STANDARD, 20);

        List<Decision> all = decideAtOnce(
                perMinute(6).build(), "u", 60, 1, IntStream.range(0, 20).toArray());

        assertThat(all).filteredOn(Decision::allowed).hasSize(6);
        assertThat(all).extracting(Decision::outcome).containsOnly(Outcome.ALLOWED, Outcome.LIMITED);
    }

    @ParameterizedTest
    @ValueSource(ints = {80, 300})
    void firstLoginsAreServedWhenANearMasterSlowsDown(int millis) {
        fleet(World.ALL_NEAR, 5);
        world.move(0, millis * MILLI);

        for (int user = 0; user < 130; user++) {
            assertThat(send(LOGIN, "u" + user, 1, SECOND, user % 5)).isEqualTo(1);
            assertThat(world.nodes.get(user % 5).node.state()).isEqualTo(State.CONNECTED);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 20_000})
    void firstLoginsAreServedFromTheFirstMomentThatTheMasterIsSilent(int millis) {
        fleet(World.ALL_NEAR, 5);
        List<User> users = new ArrayList<>();
        world.masterDown = true;
        world.after(millis * MILLI, () -> world.masterDown = false);

        for (int i = 0; i < 100; i++) {
            users.add(new User(world, LOGIN, "u" + i, 15 * MINUTE));
            users.get(i).send(i % 5, 1);
            world.runFor(20 * MILLI);
        }
        world.runFor(3 * SECOND);

        assertThat(users).allMatch(user -> user.admitted.size() == 1 && user.longestWaitNanos < 2 * SECOND);
    }

    @Test
    void aDeployRefusesNoUserWhoIsPastHalfOfADailyLimit() {
        fleet(World.STANDARD, 5);
        Rule daily = perMinute(1000).per("1d").build();
        for (int user = 0; user < 8; user++) {
            assertThat(atOnce(daily, "u" + user, 600, 1, 0, 1, 2, 3, 4)).isEqualTo(600);
        }

        for (int place = 0; place < 5; place++) {
            await(world.nodes.get(place).stopGracefully());
            replace(place);
            for (int user = 0; user < 8; user++) {
                assertThat(request(place, daily, "u" + user).allowed()).isTrue();
            }
        }

        assertThat(send(daily, "u0", 500, 0, 0, 1, 2, 3, 4)).isBetween(395, 395 + 50);
    }

    @Test
    void aNodeThatStopsAnswersItsWaitingRequestsFirst() {
        fleet(World.STANDARD, 5);
        var waiting = world.nodes.get(4).request(LOGIN, "u");

        await(world.nodes.get(4).stopGracefully());

        assertThat(waiting.join().allowed()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 150})
    void theOnlyNodeServesAtOnceAfterItsOwnCrash(int millis) {
        fleet(List.of(millis * MILLI), 1);
        world.nodes.get(0).crash();
        long before = world.now();

        replace(0);

        assertThat(world.now() - before).isLessThan(2 * SECOND);
        assertThat(atOnce(perMinute(100).build(), "u", 40, 1, 0)).isEqualTo(40);
        assertThat(request(0, LOGIN, "u").allowed()).isTrue();
    }

    @Test
    void whatADeadNodeHoldsIsNoReasonFor429() {
        fleet(World.STANDARD, 2);
        world.nodes.get(0).crash();
        world.runFor(7 * SECOND);
        long before = world.now();

        List<Decision> burst = decideAtOnce(perMinute(100).build(), "u", 90, 1, 1);

        assertThat(burst).filteredOn(Decision::allowed).hasSizeBetween(75, 77);
        assertThat(burst).extracting(Decision::outcome).containsOnly(Outcome.ALLOWED, Outcome.UNAVAILABLE);
        assertThat(world.now() - before).isLessThan(SECOND);
    }

    @Test
    void burstsAreServedOnceTheMasterIsBackThoughANodeWasReplacedMeanwhile() {
        fleet(World.STANDARD, 5, RedisSettings.builder().expectedNodes(5));
        world.masterDown = true;
        world.runFor(15 * SECOND);
        world.nodes.get(4).crash();
        replace(4);
        world.masterDown = false;
        world.runFor(4 * SECOND);

        assertThat(world.nodes).allMatch(node -> node.node.state() == State.CONNECTED);
        assertThat(atOnce(perMinute(100).build(), "u", 40, 1, 3)).isEqualTo(40);
    }

    @Test
    void aCoolDownThatWaitsForANodeStillTopsUpToHalfOfTheLimit() {
        fleet(World.STANDARD, 5);
        world.nodes.get(4).crash();
        redis.forgetAll();
        world.runFor(10 * SECOND);

        assertThat(world.nodes.get(3).node.state()).isEqualTo(State.COOLING_DOWN);
        assertThat(atOnce(perMinute(100).build(), "u", 60, 1, 3)).isEqualTo(50);
    }

    @Test
    void aNodeThatHasNeverReachedTheMasterAdmitsOnEveryShardFromTheStart() {
        world = new World(redis, 1, World.ALL_NEAR, 16, RedisSettings.builder().maxWait(Duration.ZERO));
        world.nodes.add(world.newNode(0));
        // One shard fails fast, as with a refused connection, while the calls of the others are still under way.
        world.nodes.get(0).link.refusedShard = "{u0}";
        world.masterDown = true;
        await(world.nodes.get(0).node.joined());

        for (int key = 0; key < 40; key++) {
            assertThat(send(perMinute(100).build(), "u" + key, 60, 0, 0)).isEqualTo(60);
        }
    }

    @Test
    void moreRecalledKeysThanFitCostOtherRulesNothingAndBansStillSpread() {
        world = new World(redis, 7, World.STANDARD, 1, RedisSettings.builder());
        world.maxKeys = 200;
        world.start(3);
        Rule banning =
                Rule.named("banning").limit(2).per("1m").by("user").ban("1h").build();
        Rule daily = Rule.named("daily").limit(1).per("1d").by("user").build();
        world.nodes.forEach(node -> node.adopt(banning));
        send(banning, "early", 3, 0, 0);
        for (int key = 0; key < 700; key++) {
            assertThat(request(0, daily, "u" + key).allowed()).isTrue();
        }
        send(banning, "late", 3, 0, 0);
        world.runFor(2 * MINUTE);

        long before = world.now();
        assertThat(atOnce(perMinute(1000).build(), "u", 30, 1, 2)).isEqualTo(30);
        assertThat(world.now()).as("the cold share covers it").isEqualTo(before);
        assertThat(List.of("early", "late"))
                .allMatch(key -> request(2, banning, key).retryAfter().toMinutes() > 50);
        assertThat(send(daily, "u0", 1, 0, 1) + send(daily, "u699", 1, 0, 2)).isZero();
    }

    @Test
    void moreBansThanFitAllStillSpread() {
        world = new World(redis, 7, World.ALL_NEAR, 1, RedisSettings.builder());
        world.maxKeys = 100;
        world.start(2);
        Rule banning =
                Rule.named("banning").limit(1).per("10s").by("user").ban("1h").build();
        world.nodes.forEach(node -> node.adopt(banning));
        IntStream.range(0, 400).forEach(key -> send(banning, "u" + key, 2, MILLI, 0));
        world.runFor(MINUTE);

        assertThat(IntStream.range(0, 400))
                .noneMatch(key -> request(1, banning, "u" + key).allowed());
    }

    @Test
    void aBucketRefillsAsOneWhereverItsTokensWereTaken() {
        fleet(World.STANDARD, 5);
        Rule thin = perMinute(5).algorithm(Algorithm.TOKEN_BUCKET).build();
        Rule ample = Rule.named("ample")
                .limit(100)
                .per("1m")
                .algorithm(Algorithm.TOKEN_BUCKET)
                .build();
        assertThat(atOnce(thin, "u", 5, 1, 0, 1, 2, 3, 4)).isEqualTo(5);
        assertThat(atOnce(ample, "", 60, 1, 0, 1, 2, 3, 4)).isEqualTo(60);

        world.runFor(38 * SECOND);

        assertThat(send(thin, "u", 5, 0, 2)).isEqualTo(3);
        assertThat(atOnce(ample, "", 90, 1, 4)).isEqualTo(90);
    }

    @Test
    void theRequestThatEarnsABanDoesNotTakeThoseBeforeItWithIt() {
        fleet(World.STANDARD, 5);
        Rule banning = LOGIN.toBuilder().ban("1h").build();

        assertThat(decideAtOnce(banning, "u", 6, 1, 4))
                .extracting(Decision::allowed)
                .containsExactly(true, true, true, true, true, false);
        assertThat(request(4, banning, "u").retryAfter().toMinutes()).isEqualTo(59);
    }

    @Test
    void aQueueDoesNotDisplaceThoseWhoWaitForATopUp() {
        fleet(World.STANDARD, 5);
        Rule queued = perMinute(10).per("5s").queue("10s").build();
        User user = new User(world, queued, "u", 5 * SECOND);

        IntStream.range(0, 11).forEach(i -> user.send(4, 1));
        world.runFor(SECOND);
        assertThat(user.admitted.size()).isEqualTo(10);

        world.runFor(6 * SECOND);
        assertThat(user.admitted.size()).isEqualTo(11);
    }

    @Test
    void requestsWhoseCounterIsEvictedWhileTheyWaitAreServed() {
        world = new World(redis, 7, List.of(80 * MILLI), 1, RedisSettings.builder());
        world.maxKeys = 100;
        world.start(2);
        Rule exact = perMinute(5).consistency(Consistency.EXACT).build();

        var all = IntStream.range(0, 400)
                .mapToObj(key -> world.nodes.get(0).request(exact, "u" + key))
                .toList();

        assertThat(all).allMatch(decision -> await(decision).allowed());
    }

    @Test
    void aRequestWhoseKeyIsResetWhileItWaitsIsServed() {
        fleet(World.STANDARD, 5);
        var waiting = world.nodes.get(4).request(LOGIN, "u");
        long before = world.now();

        var _ = world.nodes.get(4).chain(LOGIN).reset("u");

        assertThat(await(waiting).allowed()).isTrue();
        assertThat(world.now() - before).isLessThan(SECOND);
    }

    @Test
    void twoRulesAskForTheirTopUpsTogether() {
        fleet(List.of(150 * MILLI), 5);
        var bundle = new Bundle();
        bundle.add(world.nodes.get(0).chain(LOGIN), "u", 1);
        bundle.add(world.nodes.get(0).chain(perMinute(5).build()), "u", 1);
        long before = world.now();

        assertThat(await(bundle.decide(Patience.AS_RULED)).allowed()).isTrue();
        assertThat(world.now() - before).isBetween(150 * MILLI, 200 * MILLI);
    }

    @Test
    void aCallerWithTooLittleTimeForATopUpIsAnsweredAtOnce() {
        fleet(List.of(150 * MILLI), 5);
        var bundle = new Bundle();
        bundle.add(world.nodes.get(0).chain(LOGIN), "u", 1);

        assertThat(bundle.decide(Patience.endingIn(Duration.ofMillis(20))))
                .isCompletedWithValueMatching(Decision::allowed);
    }

    @Test
    void aKeyThatIsKnownToBeFullMakesNobodyWait() {
        fleet(World.STANDARD, 5);
        Rule rule = perMinute(100).build();
        atOnce(rule, "u", 200, 1, 0, 1);
        world.runFor(SECOND);
        long before = world.now();

        assertThat(send(rule, "u", 100, 0, 0, 1, 2, 3, 4)).isZero();
        assertThat(world.now()).isEqualTo(before);
    }

    @Test
    void threeTimesTheLimitIsServedLikeTheReferenceThoughTheRunEndsInARefill() {
        fleet(World.STANDARD, 5);
        User user = new User(world, perMinute(1000).build(), "u", Shape.OVERLOAD, MINUTE, 130 * SECOND);

        world.runFor(135 * SECOND);

        assertThat(user.admitted.size()).isGreaterThanOrEqualTo(user.reference.size() * 98 / 100);
        assertThat(user.waited(World.NOTICED_NANOS)).isLessThan(user.calls.size() / 100);
    }

    private void replace(int place) {
        world.nodes.set(place, world.newNode(place));
        await(world.nodes.get(place).node.joined());
    }
}
