package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.window.Digests;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On a fake clock, a function runs on the thread that needs it. {@link SlowLookupTest} has the real threads. */
class LimitFromTest {
    private static final String HOURLY = "limit: 5, per: 1h, by: [user]";

    private final FakeClock clock = new FakeClock();
    private final Database contracts = new Database().with("ann", 50);

    @TempDir
    Path history;

    private Headgate headgate;

    @AfterEach
    void close() {
        if (headgate != null) {
            headgate.close();
        }
    }

    @Test
    void aLookUpSaysThatItDoesNotKnowTheLimitOfAKeyWhileTheFunctionFails() {
        Limit plan = plan(HOURLY);
        contracts.down = true;
        var unseen = headgate.operations().usage(plan.rule().name(), "ann");
        assertThat(unseen.limit()).isEqualTo(5);
        assertThat(unseen.caveat()).contains("come from the application");

        contracts.down = false;
        var seen = headgate.operations().usage(plan.rule().name(), "ann");
        assertThat(seen.limit()).isEqualTo(50);
        assertThat(seen.caveat()).isNull();
    }

    @Test
    void aFirstRequestIsJudgedByTheKeysOwnLimitAndOtherKeysByTheRules() {
        Limit plan = plan(HOURLY);

        assertThat(plan.tryAcquire("ann", 20).remaining(0)).isEqualTo(30);
        assertThat(admitted(plan, "ann")).isEqualTo(30);
        assertThat(admitted(plan, "nobody")).isEqualTo(5);
        assertThat(admitted(plan, null)).isEqualTo(5);
        assertThat(contracts.reads).containsExactly("ann", "nobody");
    }

    @Test
    void aKeyInUseIsRefreshedAfterItsRequestAndKeepsItsUsage() {
        Limit plan = plan(HOURLY);
        plan.tryAcquire("ann", 40);
        plan.tryAcquire("bob");
        contracts.with("ann", 70).with("bob", 9);

        clock.advance(Duration.ofMinutes(6));
        assertThat(plan.tryAcquire("ann").limit(0)).isEqualTo(50);
        assertThat(plan.tryAcquire("bob").limit(0)).isEqualTo(5);
        assertThat(contracts.reads).hasSize(2);

        clock.advance(Duration.ZERO);
        assertThat(admitted(plan, "ann")).isEqualTo(29);
        assertThat(admitted(plan, "bob")).isEqualTo(7);
        assertThat(contracts.reads).hasSize(4);
    }

    @Test
    void aFailureKeepsTheLastGoodLimitAndIsRetriedAtAnEasyPace() {
        Limit plan = plan(HOURLY);
        plan.tryAcquire("ann");
        contracts.down = true;
        clock.advance(Duration.ofMinutes(6));

        for (int second = 0; second < 35; second++) {
            assertThat(plan.tryAcquire("ann").limit(0)).isEqualTo(50);
            clock.advance(Duration.ofSeconds(1));
        }
        assertThat(contracts.reads).hasSize(1 + 4);

        contracts.with("ann", 60).down = false;
        clock.advance(Duration.ofSeconds(10));
        plan.tryAcquire("ann");
        clock.advance(Duration.ZERO);
        assertThat(plan.quota("ann").limit()).isEqualTo(60);
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Integer.MAX_VALUE})
    void aNumberOutOfRangeIsAFailure(int number) {
        Limit plan = plan(HOURLY);
        plan.tryAcquire("ann");
        contracts.with("ann", number);

        assertThat(plan.invalidate("ann")).isCompletedExceptionally();
        assertThat(plan.quota("ann").limit()).isEqualTo(50);
    }

    @Test
    void withoutAnyAnswerARequestIsNeitherJudgedByTheDefaultNorCharged() {
        Limit plan = plan(HOURLY);
        contracts.down = true;

        Decision first = plan.tryAcquire("ann", 20);
        assertThat(first.outcome()).isEqualTo(Outcome.UNAVAILABLE);
        assertThat(first.retryAfter()).isEqualTo(Duration.ofSeconds(1));
        assertThatThrownBy(() -> plan.quota("ann")).hasRootCauseMessage("no connection");

        contracts.down = false;
        assertThat(admitted(plan, "ann")).isEqualTo(50);
    }

    @ParameterizedTest
    @ValueSource(strings = {"onFailure: allow", "mode: shadow"})
    void aRuleThatMustNotRefuseCountsWithoutAnAnswer(String field) {
        Limit plan = plan(HOURLY + ", " + field);
        contracts.down = true;

        assertThat(plan.tryAcquire("ann", 20).allowed()).isTrue();

        contracts.down = false;
        assertThat(plan.quota("ann").remaining()).isEqualTo(30);
    }

    @Test
    void anInvalidationLiftsASpentKeyAtOnce() {
        Limit plan = plan(HOURLY);
        admitted(plan, "ann");
        contracts.with("ann", 60);

        assertThat(plan.invalidate("ann")).isCompleted();

        assertThat(admitted(plan, "ann")).isEqualTo(10);
    }

    @Test
    void invalidatingAllAsksOnceForEachKnownKey() {
        Limit plan = plan(HOURLY);
        plan.tryAcquire("ann");
        plan.tryAcquire("bob");
        contracts.with("bob", 0).rows.remove("ann");

        plan.invalidateAll();

        assertThat(plan.quota("ann").limit()).isEqualTo(5);
        assertThat(plan.tryAcquire("bob", 0).allowed()).isFalse();
        assertThat(contracts.reads).containsExactlyInAnyOrder("ann", "ann", "bob", "bob");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limit: 5, per: 1h, pace: 6m                             | 5  | 0
            limit: 0, per: 1h, pace: 6m                             | 5  | 0
            limit: 5, per: 1h, algorithm: token-bucket, burst: 2    | 20 | 3
            limit: 0, per: 1h, algorithm: token-bucket              | 50 | 3
            limit: 5, per: 1h, overrides: {keys: {ann: 7}}          | 7  | 0
            limit: 5, algorithm: concurrency                        | 50 | 0
            """)
    void otherFieldsFollowTheKeysLimit(String fields, int atOnce, int fourMinutesLater) {
        Limit plan = plan(fields + ", by: [user]");

        assertThat(admitted(plan, "ann")).isEqualTo(atOnce);
        clock.advance(Duration.ofMinutes(4));
        assertThat(admitted(plan, "ann")).isEqualTo(fourMinutesLater);
    }

    @Test
    void aPlanHoldsForKeysThatTheFunctionHasNoLimitFor() {
        Limit pro = plan(HOURLY + ", overrides: {plans: {pro: 9}}").forPlan("pro");

        assertThat(admitted(pro, "ann")).isEqualTo(50);
        assertThat(admitted(pro, "bob")).isEqualTo(9);
    }

    @Test
    void aCanaryTriesAnotherFunctionOnItsKeysAlone() {
        headgate = builder(HOURLY, key -> 50).limitFrom("offer", key -> 80).build();
        var by = new Signature("ann", "a new price list");
        headgate.operations().governance().publish(by, 0, "rules: [{name: plan, limitFrom: offer}]", 50, null);

        var keys = IntStream.range(0, 40)
                .mapToObj(i -> headgate.operations().usage("plan", "key" + i))
                .toList();

        assertThat(keys).allMatch(key -> key.limit() == (key.canary() ? 80 : 50));
        assertThat(keys).allMatch(key -> headgate.tryAcquire("plan", key.key()).limit(0) == key.limit());
        assertThat(keys).anyMatch(key -> key.canary()).anyMatch(key -> !key.canary());
    }

    @Test
    void aFunctionGetsASecretAsItIsSentAndSeveralPartsJoined() {
        Limit plan = plan("limit: 5, per: 1h, by: [api-key, user]");
        contracts.with("s3cret|ann", 50);

        assertThat(plan.tryAcquire(List.of("s3cret", "ann")).limit(0)).isEqualTo(50);
        assertThat(plan.tryAcquire(List.of("s3cret|ann", "x")).limit(0)).isEqualTo(5);
        assertThat(plan.tryAcquire(List.of("s".repeat(600), "ann")).limit(0)).isEqualTo(5);
        plan.invalidate("s3cret", "ann");

        assertThat(contracts.reads).containsExactly("s3cret|ann", "s3cret\\007cann|x", "s3cret|ann");
    }

    @Test
    void anOperatorsLookUpAsksForAKeyUnlessItHasOnlyItsHash() {
        plan("limit: 5, per: 1h, by: [api-key]");
        contracts.with("s3cret", 50);
        Operations operations = headgate.operations();

        assertThat(operations.usage("plan", Digests.hash("s3cret")).caveat()).contains("come from the application");
        assertThat(operations.usage("plan", "s3cret").limit()).isEqualTo(50);
        contracts.with("s3cret", 60);
        operations.invalidate("plan", Digests.hash("s3cret"));
        assertThat(operations.usage("plan", Digests.hash("s3cret")).limit()).isEqualTo(60);
        contracts.down = true;
        assertThatThrownBy(() -> operations.invalidate("plan", "s3cret")).isInstanceOf(StoreException.class);
    }

    @Test
    void aCallThatAnotherRuleRefusesLooksNothingUp() {
        plan(HOURLY + "}, {name: address, limit: 1, per: 1h, by: [ip]");
        Limits both = headgate.limits("plan", "address").by("user", "ip");

        assertThat(both.tryAcquire(Map.of("plan", 20), "ann", "10.0.0.1").allowed())
                .isTrue();
        assertThat(both.tryAcquire("made-up", "10.0.0.1").outcome()).isEqualTo(Outcome.LIMITED);

        assertThat(contracts.reads).containsExactly("ann");
        assertThat(headgate.quota("plan", "ann").remaining()).isEqualTo(30);
    }

    @Test
    void aHundredThousandCustomersKeepTheirLimitsThroughAFloodOfMadeUpKeys() {
        var reads = new AtomicInteger();
        headgate = builder(HOURLY, key -> {
                    reads.incrementAndGet();
                    return key.startsWith("x") ? null : Integer.valueOf(key);
                })
                .maxKeys(200_000)
                .build();
        Limit plan = headgate.limit("plan");
        IntStream.rangeClosed(1, 100_000).forEach(i -> plan.tryAcquire(Integer.toString(i), 0));
        IntStream.range(0, 160_000).forEach(i -> plan.tryAcquire("x" + i, 0));
        reads.set(0);

        assertThat(IntStream.rangeClosed(1, 100_000)
                        .filter(i -> plan.tryAcquire(Integer.toString(i)).limit(0) != i))
                .isEmpty();
        assertThat(reads).hasValue(0);
    }

    @Test
    void aFunctionThatIsNotRegisteredStopsStartUp() {
        assertThatThrownBy(() -> builder(HOURLY + "}, {name: other, limitFrom: contrat, " + HOURLY, contracts)
                        .build())
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("configText line 1", "limitFrom", "'contrat'", "Headgate.Builder.limitFrom");
    }

    private Limit plan(String fields) {
        headgate = builder(fields, contracts).build();
        return headgate.limit("plan");
    }

    private Headgate.Builder builder(String fields, Function<String, Integer> function) {
        return Headgate.builder()
                .configText("rules: [{name: plan, limitFrom: contract, " + fields + "}]")
                .settings(settings -> settings.history(history))
                .dimension("plan", "header:X-Plan")
                .limitFrom("contract", function)
                .clock(clock);
    }

    private static long admitted(Limit plan, String key) {
        return IntStream.range(0, 100)
                .filter(i -> plan.tryAcquire(key).allowed())
                .count();
    }
}
