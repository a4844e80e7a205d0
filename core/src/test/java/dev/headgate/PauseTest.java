package dev.headgate;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PauseTest {
    @TempDir
    Path history;

    private Trial trial;

    private Limit limit(String fields) {
        trial = new Trial(history, "{name: provider, " + fields + "}");
        return trial.headgate.limit("provider");
    }

    @AfterEach
    void close() {
        trial.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "per: 1s",
                "per: 1s, pace: 200ms",
                "per: 1s, algorithm: token-bucket",
                "per: 1s, algorithm: fixed-window",
                "algorithm: concurrency"
            })
    void aPauseHoldsOneKeyBackAndThoseWhoCanWaitDoSo(String fields) {
        Limit limit = limit("limit: 100, by: [account], " + fields);
        limit.tryAcquire("used").close();
        limit.pause("used", ofSeconds(30));
        limit.pause("new", ofSeconds(30));

        for (String key : List.of("used", "new")) {
            Decision refusal = limit.tryAcquire(key);
            assertThat(refusal.outcome()).isEqualTo(Outcome.LIMITED);
            assertThat(refusal.retryAfter()).isEqualTo(ofSeconds(30));
            assertThat(refusal.rejectedBy().name()).isEqualTo("provider");
            assertThat(limit.quota(key).remaining()).isZero();
        }
        assertThat(limit.tryAcquire("other").allowed()).isTrue();
        var hasty = limit.acquireAsync("used", ofSeconds(29)).toCompletableFuture();
        var patient = limit.acquireAsync("used", ofSeconds(31)).toCompletableFuture();
        assertThat(hasty).isCompletedWithValueMatching(decision -> !decision.allowed());

        trial.clock.advance(ofMillis(29_990));
        assertThat(patient).isNotDone();
        trial.clock.advance(ofMillis(10));
        assertThat(patient).isCompletedWithValueMatching(Decision::allowed);
    }

    @Test
    void callsThatAreWaitingAlreadyAreHeldBackToo() {
        Limit limit = limit("limit: 1, per: 1s");
        limit.tryAcquire("k");
        var patient = limit.acquireAsync("k", ofMinutes(1)).toCompletableFuture();
        var hasty = limit.acquireAsync("k", ofSeconds(5)).toCompletableFuture();

        limit.pause("k", ofSeconds(30));

        trial.clock.advance(ofSeconds(29));
        assertThat(patient).isNotDone();
        assertThat(hasty).isCompletedWithValueMatching(decision -> !decision.allowed());
        trial.clock.advance(ofSeconds(1));
        assertThat(patient).isCompletedWithValueMatching(Decision::allowed);
    }

    @Test
    void aPauseIsNoBreachAndSpendsNothing() {
        Limit limit = limit("limit: 2, per: 10s, ban: 1h");
        limit.tryAcquire("k", 2);
        limit.pause("k", ofSeconds(20));
        for (int i = 0; i < 19; i++) {
            assertThat(limit.tryAcquire("k").retryAfter()).isEqualTo(ofSeconds(20 - i));
            trial.clock.advance(ofSeconds(1));
        }
        trial.clock.advance(ofSeconds(1));

        assertThat(limit.tryAcquire("k", 2).allowed()).isTrue();
    }

    @Test
    void aPausedKeyThatIsSpentForLongerIsToldThat() {
        Limit limit = limit("limit: 1, per: 1m");
        limit.tryAcquire("k");
        limit.pause("k", ofSeconds(5));

        assertThat(limit.tryAcquire("k").retryAfter()).isEqualTo(ofMinutes(1));
    }

    @Test
    void aPauseShortensNeitherABanNorALongerPauseButAResetEndsIt() {
        Limit limit = limit("limit: 1, per: 1s, ban: 1h");
        limit.tryAcquire("banned");
        limit.tryAcquire("banned");
        limit.pause("banned", ofSeconds(1));
        limit.pause("k", ofMinutes(5));
        limit.pause("k", ofSeconds(1));
        trial.clock.advance(ofMinutes(1));

        assertThat(limit.tryAcquire("banned").retryAfter()).isEqualTo(ofMinutes(59));
        var waiting = limit.acquireAsync("k", ofMinutes(10)).toCompletableFuture();
        assertThat(waiting).isNotDone();
        limit.reset("k");
        trial.clock.advance(Duration.ZERO);
        assertThat(waiting).isCompletedWithValueMatching(Decision::allowed);
    }

    @Test
    void aPauseOutlastsAFloodOfOtherKeys() {
        trial = new Trial(history, "{name: provider, limit: 5, per: 1m}", builder -> builder.maxKeys(1000));
        Limit limit = trial.headgate.limit("provider");
        limit.pause("k", ofMinutes(5));
        limit.tryAcquire("k");
        for (int i = 0; i < 10_000; i++) {
            limit.tryAcquire("other-" + i);
        }

        assertThat(limit.tryAcquire("k").retryAfter()).isEqualTo(ofMinutes(5));
    }

    @Test
    void aShadowRuleHoldsNothingBack() {
        Limit limit = limit("limit: 5, per: 1m, mode: shadow");
        limit.pause("k", ofMinutes(5));

        assertThat(limit.tryAcquire("k").allowed()).isTrue();
    }

    @Test
    void aDurationThatIsNegativeOrAbsurdIsRefused() {
        Limit limit = limit("limit: 5, per: 1m, by: [tenant, user]");

        for (Duration bad : List.of(ofSeconds(-1), ofSeconds(Long.MAX_VALUE))) {
            assertThatIllegalArgumentException().isThrownBy(() -> limit.pause(List.of("a", "b"), bad));
        }
        limit.pause(List.of("a", "b"), Duration.ZERO);
        assertThat(limit.tryAcquire(List.of("a", "b")).allowed()).isTrue();
    }
}
