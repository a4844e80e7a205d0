package dev.headgate.simulation;

import static dev.headgate.simulation.World.MILLI;
import static dev.headgate.simulation.World.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Scope;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Chain;
import dev.headgate.internal.engine.Patience;
import dev.headgate.internal.engine.Waiter;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProviderTest extends SimulationFixture {
    private static final List<Long> FAR = List.of(80 * MILLI, 100 * MILLI, 150 * MILLI);
    private static final Rule RULE =
            Rule.named("provider").limit(100).per("1s").ban("1h").build();

    private final List<Long> calls = new ArrayList<>();
    private Rule rule = RULE;
    private int refused;

    /** Sends one call after another, each as soon as it has its permit. */
    private void work(SimulatedNode node) {
        var _ = Waiter.future(
                        node.chain(rule).attempt("k", Chain.RULE_COST, Patience.inQueueFor(Duration.ofMinutes(1))))
                .thenAccept(decision -> {
                    if (decision.allowed()) {
                        calls.add(world.now());
                        world.after(world.random.nextLong(20 * MILLI, 200 * MILLI), () -> work(node));
                    } else {
                        refused++;
                    }
                });
    }

    private long between(long from, long to) {
        return calls.stream().filter(at -> at >= from && at < to).count();
    }

    private void pause(int place, long seconds) {
        var _ = world.nodes.get(place).chain(RULE).pause("k", Duration.ofSeconds(seconds));
    }

    @Test
    void threeNodesKeepToTheLimitAndAllStopWithinARoundTripOfAPause() {
        fleet(FAR, 3);
        for (int worker = 0; worker < 30; worker++) {
            work(world.nodes.get(worker % 3));
        }
        for (int place = 0; place < 3; place++) {
            world.runFor(4 * SECOND + place * 370L * MILLI);
            long pausedAt = world.now();
            assertThat(between(pausedAt - 3 * SECOND, pausedAt)).isGreaterThan(250);

            pause(place, 3);
            world.runFor(3 * SECOND);

            // The simulated network varies a round trip by a little.
            assertThat(between(pausedAt + 170 * MILLI, pausedAt + 3 * SECOND)).isZero();
        }
        world.runFor(2 * SECOND);

        assertThat(calls).allSatisfy(at -> assertThat(between(at, at + SECOND)).isLessThanOrEqualTo(105));
        assertThat(refused).isZero();
    }

    @Test
    void theManualsMarginHoldsForCallsThatAreUpTo100MillisLate() {
        rule = Rule.named("provider").limit(100).per("1100ms").tolerance(0).build();
        fleet(FAR, 3);
        for (int worker = 0; worker < 30; worker++) {
            work(world.nodes.get(worker % 3));
        }
        world.runFor(6 * SECOND);

        assertThat(calls)
                .hasSizeGreaterThan(450)
                .allSatisfy(at -> assertThat(between(at, at + 1100 * MILLI)).isLessThanOrEqualTo(100));
    }

    /** They once went from one line to the other for ever, in no time. */
    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void callsThatWaitForALimitAndItsPaceAreServedInOrder() {
        Rule paced = Rule.named("provider")
                .limit(25)
                .per("1s")
                .pace("100ms")
                .scope(Scope.NODE)
                .build();
        fleet(FAR, 1);
        List<Integer> served = new ArrayList<>();
        for (int i = 0; i < 80; i++) {
            int call = i;
            var _ = Waiter.future(world.nodes
                            .get(0)
                            .chain(paced)
                            .attempt("k", Chain.RULE_COST, Patience.inQueueFor(Duration.ofMinutes(1))))
                    .thenAccept(decision -> served.add(decision.allowed() ? call : -1));
        }
        world.runFor(5 * SECOND);

        assertThat(served).isEqualTo(IntStream.range(0, 80).boxed().toList());
    }

    @Test
    void aRequestThatWaitsForItsTopUpIsHeldBackToo() {
        fleet(FAR, 3);
        var waiting = world.nodes.get(2).request(RULE, "k", 60);
        assertThat(waiting).isNotDone();

        pause(2, 10);

        assertThat(await(waiting).retryAfter()).isBetween(Duration.ofSeconds(9), Duration.ofSeconds(11));
    }

    @Test
    void aNodeThatJoinsLaterKeepsTheLongerOfTwoPausesUntilAReset() {
        fleet(FAR, 3);
        pause(0, 600);
        pause(2, 1);
        world.runFor(MINUTE);
        world.nodes.add(world.newNode(3));
        world.runFor(5 * SECOND);

        for (int place = 0; place < 4; place++) {
            Decision refusal = request(place, RULE, "k");
            assertThat(refusal.retryAfter().toSeconds()).isBetween(534L, 535L);
            assertThat(request(place, RULE, "other").allowed()).isTrue();
        }
        await(world.nodes.get(3).chain(RULE).reset("k"));
        world.nodes.add(world.newNode(4));
        world.runFor(5 * SECOND);
        assertThat(send(RULE, "k", 5, 0, 0, 1, 2, 3, 4)).isEqualTo(5);
    }

    @Test
    void aPauseInAnOutageHoldsOnItsNodeAndSpreadsAfterwards() {
        fleet(FAR, 3);
        world.masterDown = true;
        world.runFor(10 * SECOND);
        var told = world.nodes.get(0).chain(RULE).pause("k", Duration.ofMinutes(5));
        assertThat(request(0, RULE, "k").allowed()).isFalse();
        assertThat(request(1, RULE, "k").allowed()).isTrue();
        assertThat(told).isCompletedExceptionally();

        world.masterDown = false;
        world.runFor(20 * SECOND);

        assertThat(request(1, RULE, "k").retryAfter().toSeconds()).isBetween(275L, 280L);
    }
}
