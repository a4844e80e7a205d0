package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Quota;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LongestWaitTest {
    private static final String PACED = "{name: api, paths: [/api], limit: 4, per: 1m, pace: 30s, by: [user]}";

    @TempDir
    Path history;

    @ParameterizedTest
    @ValueSource(ints = {55, 58})
    void whenARuleAndItsPaceAreBothSpentEveryCallerIsToldTheLongerWait(int secondPairAt) {
        try (var trial = new Trial(history, PACED)) {
            Limit api = trial.headgate.limit("api");
            Limits all = trial.headgate.limits("api");
            assertThat(api.tryAcquire("ada", 2).allowed()).isTrue();
            trial.clock.advance(Duration.ofSeconds(secondPairAt));
            assertThat(api.tryAcquire("ada", 2).allowed()).isTrue();
            trial.clock.advance(Duration.ofSeconds(1));

            assertThat(List.of(
                            api.tryAcquire("ada"),
                            api.tryAcquire(List.of("ada"), 1),
                            api.acquire("ada", Duration.ZERO),
                            api.acquireAsync("ada", Duration.ZERO)
                                    .toCompletableFuture()
                                    .join(),
                            all.tryAcquire("ada"),
                            all.tryAcquireAsync("ada").toCompletableFuture().join()))
                    .extracting(Decision::retryAfter)
                    .containsOnly(Duration.ofSeconds(29));
            assertThat(trial.get("/api", "user", "ada").headers()).containsEntry("Retry-After", "29");

            trial.clock.advance(Duration.ofSeconds(29));
            assertThat(api.tryAcquire("ada").allowed()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"minute, hour", "hour, minute"})
    void ofTwoSpentRulesTheLongerWaitIsToldInEitherOrder(String first, String second) {
        try (var trial = new Trial(history, """
                {name: minute, paths: [/api], limit: 1, per: 1m}, {name: hour, paths: [/api], limit: 1, per: 1h, by: [user]}""")) {
            Limits both = trial.headgate.limits(first, second);
            both.tryAcquire("ada");

            assertThat(List.of(
                            both.tryAcquire("ada"),
                            both.tryAcquireAsync("ada").toCompletableFuture().join()))
                    .allSatisfy(refusal -> {
                        assertThat(refusal.retryAfter()).isEqualTo(Duration.ofHours(1));
                        assertThat(refusal.rejectedBy().name()).isEqualTo("hour");
                    });
            assertThat(trial.get("/api", "user", "ada").headers()).containsEntry("Retry-After", "3600");
        }
    }

    @Test
    void aQuotaIsTheTighterOfTheRuleAndItsPace() {
        try (var trial = new Trial(history, "{name: api, limit: 200, per: 1m, pace: 10s, by: [user]}")) {
            Limit api = trial.headgate.limit("api");
            api.tryAcquire("ada", 34);

            assertThat(api.quota("ada").remaining()).isZero();
            assertThat(api.quota("ada").resetAfter())
                    .isEqualTo(api.tryAcquire("ada").retryAfter());

            for (int i = 0; i < 4; i++) {
                trial.clock.advance(Duration.ofSeconds(11));
                assertThat(api.tryAcquire("ada", 34).allowed()).isTrue();
            }
            trial.clock.advance(Duration.ofSeconds(11));
            assertThat(api.quota("ada"))
                    .extracting(Quota::limit, Quota::remaining)
                    .containsExactly(200L, 30L);
        }
    }
}
