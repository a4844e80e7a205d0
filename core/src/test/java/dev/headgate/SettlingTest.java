package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.fleet.PeriodUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettlingTest {
    private static final String TOKENS = "{name: tokens, limit: 10000, per: 1m, by: [user]";
    private static final String CALLS = "{name: calls, limit: 60, per: 1m, by: [user]}";

    @TempDir
    Path history;

    private static long left(Trial trial, String rule) {
        return trial.headgate.quota(rule, "ada").remaining();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sliding-window", "fixed-window", "token-bucket"})
    void theTrueCostReplacesTheEstimateInEitherDirection(String algorithm) {
        try (var trial = new Trial(history, TOKENS + ", algorithm: " + algorithm + "}")) {
            trial.headgate.tryAcquire("tokens", "ada", 4000).settle(1500);
            assertThat(left(trial, "tokens")).isEqualTo(8500);

            Decision stream = trial.headgate.tryAcquire("tokens", "ada", 500);
            stream.close();
            stream.settle(2000);
            stream.settle(3000);
            stream.settle(3000);
            assertThat(left(trial, "tokens")).isEqualTo(5500);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"calendar: day", "per: 1d, algorithm: token-bucket"})
    void aCallThatReservedNothingCanBeCorrectedDownwardWhileTimeRuns(String window) {
        try (Headgate headgate = Headgate.builder()
                .configText("rules: [{name: tokens, limit: 1000, by: [user], " + window + "}]")
                .settings(settings -> settings.history(history))
                .build()) {
            Decision call = headgate.tryAcquire("tokens", "ada", 0);
            call.settle(900);
            call.settle(200);

            assertThat(headgate.quota("tokens", "ada").remaining()).isGreaterThanOrEqualTo(800);
        }
    }

    @Test
    void callsFromBeforeAKeysBillingDayWasKnownCanBeCorrected() {
        var down = new AtomicBoolean(true);
        String rule = "{name: tokens, limit: 1000, calendar: month, anchor: day, onFailure: allow, by: [user]}";
        try (var trial = new Trial(
                history,
                rule,
                builder -> builder.anchor("day", key -> {
                    if (down.get()) {
                        throw new IllegalStateException("The database is down");
                    }
                    return 15;
                }))) {
            Decision first = trial.headgate.tryAcquire("tokens", "ada", 500);
            trial.clock.advance(Duration.ofSeconds(20));
            trial.headgate.tryAcquire("tokens", "ada", 100);
            down.set(false);
            assertThat(left(trial, "tokens")).isEqualTo(400);
            first.settle(50);

            assertThat(left(trial, "tokens")).isEqualTo(850);
            assertThat(trial.headgate.operations().usageByKey("tokens", PeriodUsage.Which.CURRENT))
                    .extracting(PeriodUsage::used)
                    .containsExactly(150L);
        }
    }

    @Test
    void usagePastTheLimitIsKeptAndLaterCallsWaitForIt() {
        try (var trial = new Trial(history, TOKENS + "}")) {
            Decision call = trial.headgate.tryAcquire("tokens", "ada", 2000);
            trial.clock.advance(Duration.ofSeconds(20));
            call.settle(120_000);

            assertThat(trial.headgate.operations().usage("tokens", "ada").used())
                    .isEqualTo(120_000);
            Decision next = trial.headgate.tryAcquire("tokens", "ada", 1);
            assertThat(next.outcome()).isEqualTo(Outcome.LIMITED);
            assertThat(next.retryAfter()).isBetween(Duration.ofSeconds(60), Duration.ofSeconds(61));
            trial.clock.advance(next.retryAfter());
            assertThat(trial.headgate.tryAcquire("tokens", "ada", 10_000).allowed())
                    .isTrue();
        }
    }

    @Test
    void aBucketMustRefillAllOfItsDebt() {
        try (var trial = new Trial(history, TOKENS + ", algorithm: token-bucket}")) {
            trial.headgate.limit("tokens").charge("ada", 120_000);

            Duration wait = trial.headgate.tryAcquire("tokens", "ada", 1000).retryAfter();

            assertThat(wait.toSeconds()).isEqualTo(666);
            trial.clock.advance(wait.minusSeconds(1));
            assertThat(trial.headgate.tryAcquire("tokens", "ada", 1000).allowed())
                    .isFalse();
            trial.clock.advance(Duration.ofSeconds(1));
            assertThat(trial.headgate.tryAcquire("tokens", "ada", 1000).allowed())
                    .isTrue();
        }
    }

    @Test
    void aRuleThatCountsCallsIsLeftAsItIs() {
        String permits = "{name: running, algorithm: concurrency, limit: 5, by: [user]}";
        try (var trial = new Trial(history, TOKENS + ", pace: 30s}, " + CALLS + ", " + permits)) {
            Limits model = trial.headgate.limits("calls", "tokens", "running");

            Decision call = model.tryAcquire(Map.of("tokens", 1000, "running", 2), "ada");
            call.settle(4000);

            assertThat(List.of(left(trial, "calls"), left(trial, "tokens"), left(trial, "running")))
                    .as("the pace is the tighter of the two")
                    .containsExactly(59L, 1000L, 3L);
            call.settle("calls", 3);
            call.settle("tokens", 100);
            assertThat(List.of(left(trial, "calls"), left(trial, "tokens"))).containsExactly(57L, 4900L);
        }
    }

    @Test
    void costsForEachRuleAreChargedToAllOrToNone() {
        try (var trial = new Trial(history, TOKENS + "}, " + CALLS)) {
            Limits model = trial.headgate.limits("calls", "tokens");

            assertThat(model.tryAcquire(Map.of("tokens", 9000), "ada").allowed())
                    .isTrue();
            assertThat(model.tryAcquire(Map.of("tokens", 2000L), "ada")
                            .rejectedBy()
                            .name())
                    .isEqualTo("tokens");

            assertThat(left(trial, "calls")).isEqualTo(59);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> model.tryAcquire(Map.of("token", 1), "ada"))
                    .withMessageContaining("[token]");
            assertThatIllegalArgumentException().isThrownBy(() -> model.tryAcquire(Map.of("tokens", -1), "ada"));
        }
    }

    @Test
    void whatWasRefusedOrRefundedHasNoCostToSettle() {
        try (var trial = new Trial(history, TOKENS + ", count: successes}")) {
            Limit tokens = trial.headgate.limit("tokens");
            Decision refunded = tokens.tryAcquire("ada", 100);
            refunded.settle(700);
            refunded.refund();
            refunded.settle(900);
            Decision failed = tokens.tryAcquire("ada", 100);
            failed.complete(false);
            failed.settle(900);
            tokens.tryAcquire("ada", 20_000).settle(900);
            Decision succeeded = tokens.tryAcquire("ada", 100);
            succeeded.complete(true);
            succeeded.settle(250);

            assertThat(left(trial, "tokens")).isEqualTo(9750);
        }
    }

    @Test
    void aCallThatReservedNothingOrOutlivedAResetIsStillCharged() {
        try (var trial = new Trial(history, TOKENS + "}")) {
            Decision free = trial.headgate.tryAcquire("tokens", "ada", 0);
            free.settle(900);
            free.settle(800);
            assertThat(left(trial, "tokens")).isEqualTo(9200);

            Decision slow = trial.headgate.tryAcquire("tokens", "ada", 100);
            trial.headgate.reset("tokens", "ada");
            slow.settle(400);
            assertThat(left(trial, "tokens")).isEqualTo(9700);
        }
    }

    @Test
    void roomThatASettlementFreesGoesToTheQueueAtOnce() {
        try (var trial = new Trial(history, TOKENS + "}")) {
            Limit tokens = trial.headgate.limit("tokens");
            Decision generous = tokens.tryAcquire("ada", 9000);
            var waiting = tokens.acquireAsync(List.of("ada"), 5000, Duration.ofMinutes(2))
                    .toCompletableFuture();

            generous.settle(1000);
            trial.clock.advance(Duration.ZERO);

            assertThat(waiting).isCompletedWithValueMatching(Decision::allowed);
        }
    }

    @Test
    void workThatIsDoneIsRecordedForABannedKeyAndBansNobody() {
        try (var trial = new Trial(history, TOKENS + ", ban: 1h, exempt: {keys: [monitor]}}")) {
            Limit tokens = trial.headgate.limit("tokens");
            tokens.charge("bob", 15_000);
            tokens.charge("monitor", 15_000);
            tokens.charge("ada", 10_000);
            assertThat(tokens.tryAcquire("ada").retryAfter()).isEqualTo(Duration.ofHours(1));
            tokens.charge("ada", Long.MAX_VALUE);

            assertThat(trial.headgate.operations().usage("tokens", "ada").used())
                    .isEqualTo(Integer.MAX_VALUE);
            assertThat(tokens.tryAcquire("monitor").allowed()).isTrue();
            trial.clock.advance(Duration.ofSeconds(61));
            assertThat(tokens.tryAcquire("bob").allowed()).isTrue();
        }
    }

    @Test
    void permitsCannotBeChargedAfterwards() {
        try (var trial = new Trial(history, "{name: running, algorithm: concurrency, limit: 5}")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> trial.headgate.limit("running").charge("ada", 1))
                    .withMessageContaining("calls in flight");
        }
    }

    @Test
    void settlementsFromManyThreadsAddUpExactly() {
        try (var trial = new Trial(history, "{name: tokens, limit: 1e9, per: 1m, by: [user]}")) {
            Limit tokens = trial.headgate.limit("tokens");
            var total = new AtomicLong();

            IntStream.range(0, 8).parallel().forEach(seed -> {
                var random = new Random(seed);
                for (int i = 0; i < 2000; i++) {
                    int cost = random.nextInt(2000);
                    tokens.tryAcquire("ada", random.nextInt(2000)).settle(cost);
                    total.addAndGet(cost);
                }
            });

            assertThat(left(trial, "tokens")).isEqualTo(1_000_000_000 - total.get());
        }
    }
}
