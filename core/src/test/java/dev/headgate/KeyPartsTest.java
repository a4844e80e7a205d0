package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.decision.Quota;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyPartsTest {
    private static final String RULES = """
            {name: one, limit: 5, per: 1m, by: [user]},
            {name: two, limit: 5, per: 1m, by: [tenant, user]},
            {name: strict, limit: 5, per: 1m, by: [tenant, user], whenMissing: reject},
            {name: plain, limit: 1, per: 1m}""";

    @TempDir
    Path history;

    @Test
    void everyWayToLeaveOutAKeySharesOneCounter() {
        try (var trial = new Trial(history, RULES.replace("limit: 5", "limit: 100"))) {
            Limit one = trial.headgate.limit("one");
            Limits all = trial.headgate.limits("one");
            List<Decision> calls = new ArrayList<>(List.of(one.tryAcquire(), one.tryAcquire(List.of())));
            for (String missing : Arrays.asList(null, "", " ", "\t ")) {
                calls.add(one.tryAcquire(missing));
                calls.add(one.tryAcquire(missing, 1));
                calls.add(one.tryAcquire(Arrays.asList(missing)));
                calls.add(one.acquire(missing, Duration.ZERO));
                calls.add(one.acquireAsync(missing, Duration.ZERO)
                        .toCompletableFuture()
                        .join());
                calls.add(all.tryAcquire(missing));
                calls.add(all.tryAcquireAsync(missing).toCompletableFuture().join());
            }

            assertThat(calls).allMatch(Decision::allowed);
            assertThat(List.of(one.quota(), one.quota(""), one.quota(" ")))
                    .extracting(Quota::remaining)
                    .containsOnly(100L - calls.size());
        }
    }

    @Test
    void callsWithoutAKeyAreAdmittedUpToTheLimitInAll() {
        try (var trial = new Trial(history, RULES)) {
            Limits all = trial.headgate.limits("one");
            String none = null;

            assertThat(IntStream.range(0, 20)
                            .mapToObj(i -> i % 2 == 0 ? trial.headgate.tryAcquire("one", none) : all.tryAcquire(none))
                            .filter(Decision::allowed))
                    .hasSize(5);
        }
    }

    @Test
    void aMissingPartOfACompositeKeyIsTheSameHoweverItIsWritten() {
        try (var trial = new Trial(history, RULES)) {
            trial.headgate.tryAcquire("two", Arrays.asList("acme", null));
            trial.headgate.tryAcquire("two", List.of("acme", " "));
            trial.headgate.limits("two").tryAcquire("acme", "");

            assertThat(trial.headgate.limits("two").tryAcquire("acme", null).remaining(0))
                    .isEqualTo(1);
            assertThat(trial.headgate.quota("two", "acme", "ada").remaining()).isEqualTo(5);
        }
    }

    @Test
    void noKeyAtAllIsAMissingKey() {
        try (var trial = new Trial(history, RULES)) {
            assertThat(trial.headgate.tryAcquire("two").allowed()).isTrue();
            assertThat(trial.headgate.tryAcquire("strict").outcome()).isEqualTo(Outcome.MISSING_KEY);
            assertThat(trial.headgate.tryAcquire("strict", List.of("acme", " ")).outcome())
                    .isEqualTo(Outcome.MISSING_KEY);
        }
    }

    @ParameterizedTest
    @CsvSource({"one, a b", "two, a", "two, a b c"})
    void aKeyWithTooManyOrTooFewPartsIsAnError(String rule, String parts) {
        try (var trial = new Trial(history, RULES)) {
            Limit limit = trial.headgate.limit(rule);
            String[] key = parts.split(" ", -1);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> limit.tryAcquire(List.of(key)))
                    .withMessageContaining(rule);
            assertThatIllegalArgumentException().isThrownBy(() -> limit.tryAcquire(List.of(key), 2));
            assertThatIllegalArgumentException().isThrownBy(() -> limit.acquire(List.of(key), 1, Duration.ZERO));
            assertThatIllegalArgumentException().isThrownBy(() -> limit.acquireAsync(List.of(key), 1, Duration.ZERO));
            assertThatIllegalArgumentException().isThrownBy(() -> limit.quota(key));
            assertThatIllegalArgumentException().isThrownBy(() -> limit.reset(key));
            assertThat(trial.meters.get("headgate.keys").gauge().value()).isZero();
        }
    }

    @Test
    void oneTextIsTooFewForACompositeKey() {
        try (var trial = new Trial(history, RULES)) {
            Limit two = trial.headgate.limit("two");

            assertThatIllegalArgumentException().isThrownBy(() -> two.tryAcquire("acme|ada"));
            assertThatIllegalArgumentException().isThrownBy(() -> two.tryAcquire("acme", 2));
            assertThatIllegalArgumentException().isThrownBy(() -> two.acquire("acme", Duration.ZERO));
        }
    }

    @Test
    void aRuleWithoutByGivesAnyKeyACounter() {
        try (var trial = new Trial(history, RULES)) {
            Limit plain = trial.headgate.limit("plain");

            assertThat(List.of(List.<String>of(), List.of("a"), List.of("a", "b")))
                    .allSatisfy(key -> {
                        assertThat(plain.tryAcquire(key).allowed()).isTrue();
                        assertThat(plain.tryAcquire(key).allowed()).isFalse();
                    });
        }
    }
}
