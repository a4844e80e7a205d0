package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.decision.Quota;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanOverridesTest {
    private static final String API =
            "{name: api, limit: 1000, per: 1m, by: [user], overrides: {plans: {pro: 5000}, keys: {bot: 10}}}";

    @TempDir
    Path history;

    @Test
    void aBucketRefillsWhileItsKeyAlternatesBetweenPlans() {
        try (var trial = new Trial(
                history,
                "{name: api, algorithm: token-bucket, limit: 60, per: 1m, by: [user], overrides: {plans: {pro: 120}}}")) {
            Limits api = trial.headgate.limits("api").by(By.USER, By.PLAN);
            int[] admitted = new int[4];
            for (int call = 0; call < 600 * admitted.length; call++) {
                if (api.tryAcquire("ada", call % 2 == 0 ? "free" : "pro").allowed()) {
                    admitted[call / 600]++;
                }
                trial.clock.advance(Duration.ofMillis(100));
            }

            assertThat(Arrays.stream(admitted).skip(1))
                    .allSatisfy(minute -> assertThat(minute).isBetween(60, 120));
        }
    }

    @Test
    void aDirectCallThatNamesNoPlanLeavesTheKeyOnItsPlan() {
        try (var trial = new Trial(history, API)) {
            Limits api = trial.headgate.limits("api").by(By.USER, By.PLAN);
            for (int i = 0; i < 1500; i++) {
                api.tryAcquire("ada", "pro");
            }

            Decision direct = trial.headgate.tryAcquire("api", "ada", 10);

            assertThat(direct.allowed()).isTrue();
            assertThat(direct.limit(0)).isEqualTo(5000);
            assertThat(trial.headgate.quota("api", "ada"))
                    .extracting(Quota::limit, Quota::remaining)
                    .containsExactly(5000L, 3490L);
            assertThat(trial.headgate.tryAcquire("api", "ada", 2000).allowed()).isTrue();
            assertThat(trial.headgate.tryAcquire("api", "bob").limit(0)).isEqualTo(1000);
        }
    }

    @Test
    void aDirectCallCanGiveBothAPlanAndACost() {
        try (var trial = new Trial(history, API)) {
            Limit api = trial.headgate.limit("api");

            assertThat(api.forPlan("pro").tryAcquire("ada", 1500).remaining(0)).isEqualTo(3500);
            assertThat(trial.headgate
                            .limits("api")
                            .by(By.USER, By.PLAN)
                            .tryAcquire(500, "ada", "pro")
                            .remaining(0))
                    .isEqualTo(3000);
            assertThat(api.forPlan("free").tryAcquire("ada").outcome()).isEqualTo(Outcome.LIMITED);
            assertThat(api.forPlan("pro").quota("bob").limit()).isEqualTo(5000);
            assertThat(api.forPlan("pro").tryAcquire("bot").limit(0))
                    .as("a key wins over a plan")
                    .isEqualTo(10);
        }
    }

    @Test
    void aLimitForAPlanFollowsChangesToTheRule() {
        try (var trial = new Trial(history, API)) {
            Limit pro = trial.headgate.limit("api").forPlan("pro");
            pro.tryAcquire("ada", 1500);

            trial.publish("{name: api, overrides: {plans: {pro: 2000}}}");

            assertThat(pro.tryAcquire("ada").remaining(0)).isEqualTo(499);
        }
    }
}
