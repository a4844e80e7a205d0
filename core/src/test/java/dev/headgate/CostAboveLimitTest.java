package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CostAboveLimitTest {
    @TempDir
    Path history;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "limit: 10",
                "limit: 10, algorithm: fixed-window",
                "limit: 100, algorithm: token-bucket, burst: 10",
                "limit: 60, pace: 10s",
                "limit: 100, overrides: {keys: {ada: 10}}"
            })
    void aCostThatCanNeverFitIsRefusedWithNoWaitAndNoBan(String fields) {
        try (var trial = new Trial(history, "{name: api, per: 1m, by: [user], ban: 1h, " + fields + "}")) {
            Limit api = trial.headgate.limit("api");

            assertThat(List.of(
                            api.tryAcquire("ada", 11),
                            api.tryAcquire("ada", Long.MAX_VALUE),
                            trial.headgate.limits("api").tryAcquire(11, "ada"),
                            api.acquireAsync(List.of("ada"), 11, Duration.ofHours(1))
                                    .toCompletableFuture()
                                    .getNow(null)))
                    .allSatisfy(refusal -> {
                        assertThat(refusal.outcome()).isEqualTo(Outcome.TOO_COSTLY);
                        assertThat(refusal.retryAfter()).isZero();
                        assertThat(refusal.rejectedBy().name()).startsWith("api");
                    });
            assertThat(api.tryAcquire("ada", 10).allowed()).isTrue();
        }
    }

    @Test
    void overHttpItIs429WithADetailAndNoRetryAfter() {
        try (var trial = new Trial(history, "{name: api, paths: [/api], limit: 10, per: 1m, cost: weight, ban: 1h}")) {
            Trial.Response refusal = trial.get("/api", "weight", "11");

            assertThat(refusal.status()).isEqualTo(429);
            assertThat(refusal.headers()).doesNotContainKey("Retry-After");
            assertThat(refusal.body()).contains("\"detail\"");
            assertThat(trial.get("/api", "weight", "10").status()).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({"wide, narrow", "narrow, wide"})
    void anotherRuleThatIsSpentPromisesNoRetryEither(String first, String second) {
        try (var trial = new Trial(history, "{name: wide, limit: 20, per: 1m}, {name: narrow, limit: 10, per: 1m}")) {
            trial.headgate.tryAcquire("wide", null, 20);

            Decision refusal = trial.headgate.limits(first, second).tryAcquire(11);

            assertThat(refusal.outcome()).isEqualTo(Outcome.TOO_COSTLY);
            assertThat(refusal.retryAfter()).isZero();
        }
    }

    @Test
    void aLimitOfZeroIsAnOrdinaryRefusal() {
        try (var trial = new Trial(history, "{name: closed, limit: 0, per: 1m}")) {
            assertThat(trial.headgate.tryAcquire("closed").outcome()).isEqualTo(Outcome.LIMITED);
        }
    }

    @Test
    void aShadowRuleLetsItPass() {
        try (var trial = new Trial(history, "{name: api, limit: 10, per: 1m, mode: shadow}")) {
            assertThat(trial.headgate.tryAcquire("api", "ada", 11).allowed()).isTrue();
        }
    }
}
