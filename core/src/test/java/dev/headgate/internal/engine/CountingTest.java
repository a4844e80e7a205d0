package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import dev.headgate.rule.ConfigException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CountingTest {
    private final OneNode node = new OneNode();

    @ParameterizedTest
    @EnumSource
    void rejectedCallsSpendNothing(Algorithm algorithm) {
        Caller limiter = node.limiter(perUser("r", 120).algorithm(algorithm));
        assertThat(admitted(5000, limiter, "a")).isEqualTo(120);
        node.advanceSeconds(60);
        assertThat(admitted(5000, limiter, "a")).isEqualTo(120);
        assertThat(node.tally("r").allowed()).isEqualTo(240);
        assertThat(node.tally("r").count(Tally.Event.REJECTED)).isEqualTo(9760);
    }

    @ParameterizedTest
    @EnumSource
    void aLimitOfZeroBlocksEvenWhatIsFree(Algorithm algorithm) {
        Caller limiter = node.limiter(perUser("r", 0).algorithm(algorithm));
        assertThat(call(limiter, "a").retryAfter()).isPositive();
        assertThat(limiter.acquire("a", 0).allowed()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void aChangedLimitAppliesAtOnceAndKeepsTheUsage(Algorithm algorithm) {
        admitted(6, node.limiter(perUser("r", 10).algorithm(algorithm)), "a");
        assertThat(admitted(9, node.limiter(perUser("r", 5).algorithm(algorithm)), "a"))
                .isZero();
        assertThat(admitted(9, node.limiter(perUser("r", 8).algorithm(algorithm)), "a"))
                .isEqualTo(2);
    }

    @Test
    void aNewWindowOrNameStartsANewCounter() {
        assertThat(Stream.of(perUser("r", 2), perUser("r", 2).per("2m"), perUser("s", 2), perUser("r", 2))
                        .map(rule -> admitted(5, node.limiter(rule), "a")))
                .containsExactly(2L, 2L, 2L, 0L);
    }

    @Test
    void onlyAFixedWindowStartsAfreshAtItsBoundary() {
        Caller sliding = node.limiter(perUser("sliding", 10));
        Caller fixed = node.limiter(perUser("fixed", 10).algorithm(Algorithm.FIXED_WINDOW));
        node.advanceSeconds(59);
        admitted(10, sliding, "a");
        admitted(10, fixed, "a");
        node.advanceSeconds(1);
        assertThat(admitted(20, fixed, "a")).isEqualTo(10);
        assertThat(call(sliding, "a").retryAfter()).hasSeconds(59);
    }

    @Test
    void steadyOverloadGetsNearlyAllOfTheLimit() {
        Caller limiter = node.limiter(perUser("r", 1000));
        long total = admitted(60_000, () -> {
            node.clock.advance(Duration.ofMillis(20));
            return call(limiter, "a");
        });
        assertThat(total).isBetween(19_600L, 20_000L);
    }

    @Test
    void paceSpreadsTheLimit() {
        Caller limiter = node.limiter(perUser("r", 200).pace("10s"));
        List<Long> bursts = Stream.generate(() -> {
                    long burst = admitted(100, limiter, "a");
                    node.advanceSeconds(10);
                    return burst;
                })
                .limit(7)
                .toList();
        assertThat(bursts).containsExactly(34L, 34L, 34L, 34L, 34L, 30L, 34L);
    }

    @Test
    void aCostIsChargedWholeOrNotAtAll() {
        Caller limiter = node.limiter(perUser("r", 10).cost(4));
        assertThat(admitted(5, limiter, "a")).isEqualTo(2);
        assertThat(limiter.acquire("a", Long.MAX_VALUE).allowed()).isFalse();
        assertThat(limiter.acquire("a", 1L << 32).allowed()).isFalse();
        assertThat(limiter.acquire("a", 2).remaining(0)).isZero();
    }

    @Test
    void aNegativeCostFromAFunctionMintsNothing() {
        var chain = node.chain(perUser("r", 10).costFunction("rows"));
        assertThat(chain.decide(Map.of("user", "a", "rows", "7")).remaining(0)).isEqualTo(3);
        assertThat(chain.decide(Map.of("user", "a", "rows", "-7")).remaining(0)).isEqualTo(3);
    }

    @Test
    void twentyParallelLoginsCannotPassALimitOfFive() {
        Caller login = node.limiter(perUser("login", 5).count(Count.FAILURES));
        var calls = Stream.generate(() -> login.acquireAsync("a", 1)).limit(20).toList();
        node.advanceSeconds(3); // the rest wait that long for those in flight
        assertThat(calls).allMatch(CompletableFuture::isDone);
        List<Decision> open = calls.stream()
                .map(CompletableFuture::join)
                .filter(Decision::allowed)
                .toList();
        assertThat(open).hasSize(5).allMatch(Decision::needsCompletion);
        open.get(0).complete(true);
        open.get(0).complete(true);
        open.get(1).complete(false);
        open.get(1).complete(true);
        open.get(2).close();
        assertThat(login.quota("a").remaining()).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(
            names = {"CONCURRENCY", "ADAPTIVE"},
            mode = EnumSource.Mode.EXCLUDE)
    void slowOverlappingSuccessesNeverAddUpToAFailure(Algorithm algorithm) {
        Caller login = node.limiter(perUser("login", 30).algorithm(algorithm).count(Count.FAILURES));
        Deque<Decision> inFlight = new ArrayDeque<>();
        for (int i = 0; i < 2000; i++) {
            inFlight.add(call(login, "a"));
            assertThat(inFlight.getLast().allowed()).isTrue();
            node.clock.advance(Duration.ofMillis(300));
            if (inFlight.size() > 10) {
                inFlight.remove().complete(true);
            }
        }
    }

    @Test
    void countingSuccessesRefundsFailures() {
        Caller limiter = node.limiter(perUser("r", 5).count(Count.SUCCESSES));
        call(limiter, "a").complete(false);
        call(limiter, "a").complete(true);
        assertThat(limiter.quota("a").remaining()).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource
    void aLateRefundDoesNotGoIntoTheNextWindow(Algorithm algorithm) {
        Caller limiter = node.limiter(perUser("r", 2).algorithm(algorithm));
        Decision slow = call(limiter, "a");
        node.advanceSeconds(30);
        call(limiter, "a");
        node.advanceSeconds(31);
        admitted(5, limiter, "a");
        slow.refund();
        assertThat(call(limiter, "a").allowed()).isFalse();
    }

    @Test
    void aPermitComesBackOnceOrWhenItHasBeenHeldTooLong() {
        Caller limiter = node.limiter(perUser("r", 2).algorithm(Algorithm.CONCURRENCY));
        Decision first = call(limiter, "a");
        call(limiter, "a");
        first.close();
        first.complete(true);
        first.refund();
        assertThat(admitted(5, limiter, "a")).isEqualTo(1);
        node.advanceSeconds(60);
        assertThat(admitted(5, limiter, "a")).isEqualTo(2);
    }

    @Test
    void aBanOutlastsTheWindowAndIsNotProlongedByRetries() {
        Caller limiter = node.limiter(perUser("r", 2).ban("1h"));
        admitted(2, limiter, "a");
        assertThat(call(limiter, "a").retryAfter()).hasHours(1);
        node.advanceSeconds(3599);
        assertThat(call(limiter, "a").retryAfter()).hasSeconds(1);
        assertThat(limiter.quota("a")).isEqualTo(new Quota(2, 0, Duration.ofSeconds(1)));
        assertThat(call(limiter, "b").allowed()).isTrue();
        node.advanceSeconds(1);
        assertThat(call(limiter, "a").allowed()).isTrue();
    }

    @Test
    void usingTheWholeLimitIsNoBreach() {
        Caller limiter = node.limiter(perUser("r", 2).ban("1h"));
        admitted(2, limiter, "a");
        node.advanceSeconds(60);
        assertThat(call(limiter, "a").allowed()).isTrue();
    }

    @Test
    void aShadowRuleCountsWhatItWouldRejectAndShowsNothing() {
        Caller limiter = node.limiter(perUser("r", 2).mode(Mode.SHADOW).ban("1h"));
        assertThat(admitted(5, limiter, "a")).isEqualTo(5);
        assertThat(call(limiter, "a").size()).isZero();
        assertThat(node.tally("r").count(Tally.Event.SHADOWED)).isEqualTo(4);
        assertThat(node.tally("r").count(Tally.Event.REJECTED)).isZero();
    }

    @Test
    void readingAQuotaSpendsNothing() {
        Caller limiter = node.limiter(perUser("r", 3));
        assertThat(limiter.quota("a")).isEqualTo(new Quota(3, 3, Duration.ZERO));
        call(limiter, "a");
        node.advanceSeconds(20);
        assertThat(limiter.quota("a")).isEqualTo(new Quota(3, 2, Duration.ofSeconds(40)));
        assertThat(admitted(5, limiter, "a")).isEqualTo(2);
    }

    @Test
    void aResetClearsUsagePaceAndBanAndVoidsRefunds() {
        Caller limiter = node.limiter(perUser("r", 4).pace("59s").ban("1h"));
        Decision before = call(limiter, "a");
        admitted(9, limiter, "a");
        assertThat(limiter.reset("a")).isCompleted();
        assertThat(admitted(4, limiter, "a")).isEqualTo(4);
        before.refund();
        assertThat(call(limiter, "a").allowed()).isFalse();
    }

    @Test
    void anOverrideKeepsItsExactRateWhereItsBurstIsRounded() {
        Caller limiter = node.limiter(perUser("r", 60)
                .algorithm(Algorithm.TOKEN_BUCKET)
                .burst(1)
                .keyLimit("slow", 20)
                .keyLimit("fast", 100));
        assertThat(Stream.of("usual", "slow", "fast").map(key -> {
                    admitted(5, limiter, key);
                    return call(limiter, key).retryAfter().toMillis();
                }))
                .containsExactly(1000L, 3000L, 600L);
    }

    @Test
    void aBucketThatWouldTakeDecadesToFillIsRefused() {
        assertThatThrownBy(perUser("r", 1)
                        .per("1d")
                        .algorithm(Algorithm.TOKEN_BUCKET)
                        .burst(10_000)::build)
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("days to refill");
    }
}
