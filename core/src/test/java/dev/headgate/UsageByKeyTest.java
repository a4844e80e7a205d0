package dev.headgate;

import static dev.headgate.fleet.PeriodUsage.Which.CURRENT;
import static dev.headgate.fleet.PeriodUsage.Which.PREVIOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.decision.Decision;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageByKeyTest {
    private static final Instant JANUARY = Instant.parse("2027-01-01T00:00:00Z");
    private static final Instant FEBRUARY = Instant.parse("2027-02-01T00:00:00Z");
    private static final Instant MARCH = Instant.parse("2027-03-01T00:00:00Z");

    private final FakeClock clock = new FakeClock(FEBRUARY.minusSeconds(60));

    static Map<String, Long> used(Headgate headgate, PeriodUsage.Which period) {
        try (Stream<PeriodUsage> all = headgate.operations().usageByKey("plan", period)) {
            return all.collect(Collectors.toMap(PeriodUsage::key, PeriodUsage::used));
        }
    }

    private Headgate.Builder plan(String fields) {
        return Headgate.builder()
                .configText("rules: [{name: plan, limit: 1000, " + fields + "}]")
                .clock(clock);
    }

    @Test
    void aPeriodThatEndsBecomesThePreviousAndStillTakesItsRefunds() {
        try (Headgate headgate = plan("calendar: month, by: [user]").build()) {
            headgate.tryAcquire("plan", "ann", 70);
            Decision late = headgate.tryAcquire("plan", "ann", 30);
            clock.advance(Duration.ofMinutes(2));
            headgate.tryAcquire("plan", "ann", 5);
            late.settle(10);

            assertThat(headgate.operations().usageByKey("plan", PREVIOUS))
                    .containsExactly(new PeriodUsage("ann", JANUARY, FEBRUARY, 80));
            assertThat(headgate.operations().usageByKey("plan", CURRENT))
                    .containsExactly(new PeriodUsage("ann", FEBRUARY, MARCH, 5));

            headgate.reset("plan", "ann");
            assertThat(used(headgate, CURRENT)).isEmpty();
            assertThat(used(headgate, PREVIOUS)).isEqualTo(Map.of("ann", 80L));
        }
    }

    @Test
    void secretsStayHashed() {
        try (Headgate headgate = plan("calendar: day, by: [tenant, api-key]").build()) {
            headgate.tryAcquire("plan", List.of("a|b", "sk-live-1"));

            assertThat(used(headgate, CURRENT).keySet())
                    .singleElement()
                    .asString()
                    .matches("a\\\\007cb\\|#[\\w-]{20}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"per: 30d", "per: 1d, algorithm: token-bucket", "per: 1h, algorithm: fixed-window"})
    void aRuleWithoutLongPeriodsIsRefusedWithWhatItNeeds(String window) {
        try (Headgate headgate = plan("by: [user], " + window).build()) {
            assertThatThrownBy(() -> headgate.operations().usageByKey("plan", CURRENT))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("keeps no usage by period; that needs calendar");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"calendar: day", "per: 1d, algorithm: fixed-window"})
    void totalsAreExactThroughEvictionsRefundsCorrectionsAndResets(String window, @TempDir Path history) {
        record Call(String key, Decision decision, long cost) {}
        var random = new Random(16);
        Map<String, Long> expected = new HashMap<>();
        List<Call> open = new ArrayList<>();
        try (Headgate headgate = plan("by: [user], " + window)
                .settings(settings -> settings.history(history).maxKeys(40))
                .build()) {
            Limit plan = headgate.limit("plan");
            for (int i = 0; i < 30_000; i++) {
                String key = "customer" + (int) (500 * Math.pow(random.nextDouble(), 3));
                long cost = 1L + random.nextInt(40);
                int dice = random.nextInt(100);
                if (dice == 0) {
                    plan.reset(key);
                    expected.remove(key);
                    open.removeIf(call -> call.key.equals(key) && refunded(call.decision));
                } else if (dice < 10) {
                    plan.charge(key, cost);
                    expected.merge(key, cost, Long::sum);
                } else if (dice < 45 && !open.isEmpty()) {
                    Call call = open.remove(random.nextInt(open.size()));
                    long actual = dice < 20 ? 0 : cost;
                    if (actual == 0) {
                        call.decision.refund();
                    } else {
                        call.decision.settle(actual);
                    }
                    expected.merge(call.key, actual - call.cost, Long::sum);
                } else {
                    Decision decision = plan.tryAcquire(key, cost);
                    assertThat(decision.allowed()).isEqualTo(expected.getOrDefault(key, 0L) + cost <= 1000);
                    if (decision.allowed()) {
                        expected.merge(key, cost, Long::sum);
                        open.add(new Call(key, decision, cost));
                    }
                }
            }
            expected.values().removeIf(total -> total == 0);

            assertThat(used(headgate, CURRENT)).isEqualTo(expected);
            assertThat(expected.values()).anyMatch(total -> total > 1000);
            clock.advance(Duration.ofMinutes(2));
            assertThat(used(headgate, PREVIOUS)).isEqualTo(expected);
            assertThat(headgate.health().problems()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"calendar: month", "per: 30d"})
    void threadsThatEvictEachOthersKeysAreAdmittedExactlyTheLimit(String window, @TempDir Path history) {
        try (Headgate headgate = plan("by: [user], " + window)
                .settings(settings -> settings.history(history).maxKeys(16))
                .build()) {
            long admitted = IntStream.range(0, 4)
                    .mapToObj(seed -> CompletableFuture.supplyAsync(
                            () -> new Random(seed)
                                    .ints(5_000, 0, 100)
                                    .filter(key -> headgate.tryAcquire("plan", "key" + key, 10)
                                            .allowed())
                                    .count(),
                            task -> new Thread(task).start()))
                    .toList()
                    .stream()
                    .mapToLong(CompletableFuture::join)
                    .sum();

            assertThat(admitted).isEqualTo(100 * 100);
        }
    }

    /** A refund of a call from before a reset has nothing left to take. */
    private static boolean refunded(Decision decision) {
        decision.refund();
        return true;
    }
}
