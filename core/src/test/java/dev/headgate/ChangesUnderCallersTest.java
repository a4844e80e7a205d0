package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.By;
import dev.headgate.rule.ConfigException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesUnderCallersTest {
    private static final String RULES =
            "{name: api, limit: 5, per: 1m, by: [user]}, {name: site, limit: 9, per: 1m, by: [tenant]}";

    @TempDir
    Path history;

    @Test
    void aLimitInUseKeepsItsNumberOfKeyParts() {
        try (var trial = new Trial(history, RULES)) {
            Limit api = trial.headgate.limit("api");
            api.tryAcquire("ada");

            assertThatThrownBy(() -> trial.publish("{name: api, by: [tenant, user]}"))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("api");

            assertThat(trial.headgate.operations().version()).isZero();
            assertThat(api.tryAcquire("ada").remaining(0)).isEqualTo(3);
        }
    }

    @Test
    void limitsInUseAreNotAskedForADimensionThatTheyDoNotGive() {
        try (var trial = new Trial(history, RULES)) {
            Limits api = trial.headgate.limits("api").by(By.USER);
            api.tryAcquire("ada");

            assertThatThrownBy(() -> trial.publish("{name: api, by: [tenant]}"))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("tenant");

            assertThat(trial.headgate.operations().version()).isZero();
            assertThat(api.tryAcquire("ada").remaining(0)).isEqualTo(3);
        }
    }

    @Test
    void aChangeThatItsCallersCanFollowIsTaken() {
        try (var trial = new Trial(history, RULES)) {
            Limits both = trial.headgate.limits("api", "site").by(By.TENANT, By.USER);
            both.tryAcquire("acme", "ada");

            trial.publish("{name: api, limit: 1, by: [tenant, user]}");

            assertThat(both.tryAcquire("acme", "ada").allowed()).isTrue();
            assertThat(both.tryAcquire("acme", "ada").allowed()).isFalse();
            assertThat(both.tryAcquire("other", "ada").allowed()).isTrue();
        }
    }

    @Test
    void aRuleThatNoCodeCallsMayChangeItsKey() {
        try (var trial = new Trial(history, RULES)) {
            trial.publish("{name: api, by: [tenant, user]}");

            assertThat(trial.headgate.tryAcquire("api", List.of("acme", "ada")).allowed())
                    .isTrue();
        }
    }
}
