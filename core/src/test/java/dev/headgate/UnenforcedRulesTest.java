package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.decision.Decision;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnenforcedRulesTest {
    private static final String API = "{name: api, limit: 2, per: 1m, by: [user], exempt: {keys: [monitor]}}";

    @TempDir
    Path history;

    @Test
    void aDecisionStillHasFiguresAfterItsRuleIsSwitchedToShadow() {
        try (var trial = new Trial(history, API)) {
            Limit api = trial.headgate.limit("api");
            Limits all = trial.headgate.limits("api");
            assertThat(api.tryAcquire("ada").remaining(0)).isEqualTo(1);

            trial.publish("{name: api, mode: shadow}");

            assertThat(List.of(api.tryAcquire("ada"), api.tryAcquire("ada"), all.tryAcquire("ada")))
                    .allSatisfy(call -> assertAdmits(call, 2, 0));
            assertAdmits(api.tryAcquire("bob"), 2, 1);
        }
    }

    @Test
    void anExemptKeyHasNoEndOfQuota() {
        try (var trial = new Trial(history, API)) {
            assertAdmits(trial.headgate.tryAcquire("api", "monitor"), Long.MAX_VALUE, Long.MAX_VALUE);
            assertAdmits(trial.headgate.limits("api").tryAcquire("monitor"), Long.MAX_VALUE, Long.MAX_VALUE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"by: [broken]", "cost: broken", "by: [broken], pace: 30s"})
    void aShadowRuleWhoseCodeThrowsIsCountedAndLeavesTheOtherRulesInForce(String field) {
        String rules = "{name: tried, paths: [/api], limit: 10, per: 1m, mode: shadow, " + field + "},"
                + "{name: api, paths: [/api], limit: 2, per: 1m}";
        try (var trial = new Trial(history, rules, UnenforcedRulesTest::defineBroken)) {
            assertThat(trial.get("/api").status()).isEqualTo(200);
            assertThat(trial.get("/api").status()).isEqualTo(200);

            assertThat(trial.meters
                            .get("headgate.shadow.errors")
                            .tag("rule", "tried")
                            .meter()
                            .measure())
                    .singleElement()
                    .satisfies(count -> assertThat(count.getValue()).isEqualTo(2));
            assertThat(trial.get("/api").status()).isEqualTo(429);
        }
    }

    @Test
    void anEnforcedRuleWhoseCodeThrowsAdmitsNothing() {
        String rule = "{name: api, paths: [/api], limit: 2, per: 1m, by: [broken]}";
        try (var trial = new Trial(history, rule, UnenforcedRulesTest::defineBroken)) {
            assertThatThrownBy(() -> trial.get("/api")).hasMessageContaining("no database");
        }
    }

    private static void defineBroken(Headgate.Builder builder) {
        builder.dimension("broken", request -> {
                    throw new IllegalStateException("no database");
                })
                .cost("broken", request -> {
                    throw new IllegalStateException("no database");
                });
    }

    private static void assertAdmits(Decision call, long limit, long remaining) {
        assertThat(call.allowed()).isTrue();
        assertThat(call.size()).isZero();
        assertThat(call.rule(0).name()).isEqualTo("api");
        assertThat(call.limit(0)).isEqualTo(limit);
        assertThat(call.remaining(0)).isEqualTo(remaining);
    }
}
