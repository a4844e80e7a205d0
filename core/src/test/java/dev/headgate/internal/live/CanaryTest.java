package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Limits;
import dev.headgate.fleet.Overview.Trial;
import dev.headgate.internal.rule.Cohort;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CanaryTest extends OneNode {
    @ParameterizedTest
    @ValueSource(strings = {"%d", "user-%d", "10.0.%d.1", "%d@example.com"})
    void aCohortIsItsPercentageOfKeysOfAnyShape(String shape) {
        for (int percent : new int[] {1, 10, 50, 99}) {
            var cohort = new Cohort(percent, true);
            long keys = IntStream.range(0, 20_000)
                    .filter(i -> cohort.includes(shape.formatted(i).hashCode()))
                    .count();
            assertThat(keys).isBetween(200L * (percent - 1), 200L * (percent + 1));
        }
    }

    @Test
    void aCanaryHitsTheSameKeysByEveryWayInAndKeepsThemAsItWidens() {
        publish("{name: api, limit: 0}", 10);
        Limits limits = headgate.limits("api");
        List<String> hit = rejected();
        assertThat(hit)
                .hasSizeBetween(70, 130)
                .isEqualTo(users(user -> !limits.tryAcquire(user).allowed()));
        assertThat(users(user -> headgate.operations().usage("api", user).canary()))
                .isEqualTo(hit);
        assertThat(headgate.operations().overview().canary())
                .containsExactly(new Trial("api", 0, 2L * hit.size(), 2L * (1_000 - hit.size()), 0));

        governance.promote(ALICE, 1, 50);
        assertThat(rejected()).hasSizeBetween(450, 550).containsAll(hit);
        governance.promote(ALICE, 2, 100);
        assertThat(rejected()).hasSize(1_000);
        governance.rollback(ALICE, 3L, null);
        assertThat(rejected()).isEmpty();
    }

    @Test
    void aKeyTakesItsUsageIntoTheCanaryAndOutAgain() {
        String key =
                users(user -> new Cohort(10, true).includes(user.hashCode())).get(0);
        assertThat(admitted("api", key, 3)).isEqualTo(3);
        publish("{name: api, limit: 5}", 10);
        assertThat(headgate.quota("api", key).remaining()).isEqualTo(2);
        assertThat(admitted("api", key, 9)).isEqualTo(2);
        governance.rollback(ALICE, 1L, null);
        assertThat(admitted("api", key, 9)).isEqualTo(5);
    }

    @Test
    void aCanaryMayTryAnotherAlgorithmAndAPace() {
        publish("{name: api, algorithm: fixed-window, pace: 6m}", 10);
        Limits limits = headgate.limits("api");
        List<String> paced = users(user ->
                limits.tryAcquire(user).allowed() && !limits.tryAcquire(user).allowed());
        assertThat(paced).isEqualTo(users(user -> new Cohort(10, true).includes(user.hashCode())));
    }

    @Test
    void aNewRuleAppliesOnlyToTheCanary() {
        publish("{name: new, limit: 0, per: 1m, by: [user]}", 10);
        assertThat(users(user -> !headgate.tryAcquire("new", user).allowed())).hasSizeBetween(70, 130);
    }

    @Test
    void aRemovedRuleIsLiftedOnlyForTheCanary() {
        publish("{name: old, limit: 0, per: 1m, by: [user]}", 100);
        publish("", 10);

        assertThat(users(user -> headgate.tryAcquire("old", user).allowed())).hasSizeBetween(70, 130);
    }

    @ParameterizedTest
    @ValueSource(strings = {"by: [ip]", "paths: [/a]", "fold: true", "consistency: exact"})
    void whatCannotBeSplitByKeyIsRefused(String field) {
        assertThatThrownBy(() -> publish("{name: api, " + field + "}", 10))
                .hasMessageContaining("cannot differ between a canary");
    }

    private List<String> rejected() {
        return users(user -> !headgate.tryAcquire("api", user).allowed());
    }

    private static List<String> users(Predicate<String> test) {
        return IntStream.range(0, 1_000).mapToObj(i -> "user-" + i).filter(test).toList();
    }
}
