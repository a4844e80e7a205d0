package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.decision.Decision;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** More keys than {@code maxKeys}, on one node. */
class CrowdedRulesTest {
    /** The default with a heap of 256 MB. */
    private static final int MAX_KEYS_OF_256_MB = 83_886;

    private final FakeClock clock = new FakeClock();

    private Headgate start(String plan, String flood, long maxKeys, @Nullable Path history) {
        return Headgate.builder()
                .configText("""
                        rules:
                          - {name: plan, limit: 1000, by: [user], %s}
                          - {name: flood, limit: 100, by: [ip], %s}
                        """.formatted(plan, flood))
                .settings(settings -> settings.maxKeys(maxKeys).history(history))
                .clock(clock)
                .build();
    }

    private static void use(Headgate headgate, String rule, int from, int to) {
        for (int i = from; i < to; i++) {
            assertThat(headgate.tryAcquire(rule, "key" + i, 1 + i % 50).allowed())
                    .isTrue();
        }
    }

    private static long keysThatLostUsage(Headgate headgate, int keys) {
        return IntStream.range(0, keys)
                .filter(i -> headgate.quota("plan", "key" + i).remaining() != 999 - i % 50)
                .count();
    }

    @Test
    void sixtyThousandHourlyKeysCostFiftyThousandMonthlyCustomersNothing() {
        try (Headgate headgate = start("per: 30d", "per: 1h", MAX_KEYS_OF_256_MB, null)) {
            use(headgate, "plan", 0, 50_000);
            use(headgate, "flood", 0, 60_000);

            assertThat(keysThatLostUsage(headgate, 50_000)).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            calendar: month                   | per: 1h
            calendar: month                   | calendar: month
            per: 30d, algorithm: token-bucket | per: 1d
            per: 1m                           | per: 1m
            per: 1m, algorithm: fixed-window  | per: 30d
            per: 1h, algorithm: token-bucket  | per: 1s
            """)
    void aFloodBeforeOrAfterCostsAnotherRuleNothing(String plan, String flood) {
        try (Headgate headgate = start(plan, flood, 1_000, null)) {
            use(headgate, "flood", 0, 3_000);
            use(headgate, "plan", 0, 900);
            use(headgate, "flood", 3_000, 6_000);

            assertThat(keysThatLostUsage(headgate, 900)).isZero();
            assertThat(headgate.health().problems()).noneMatch(problem -> problem.contains("'plan'"));
        }
    }

    @Test
    void aDirectoryHoldsFarMoreKeysThanMemory(@TempDir Path history) {
        try (Headgate headgate = start("per: 30d", "per: 1h", 500, history)) {
            use(headgate, "plan", 0, 7_500);

            assertThat(keysThatLostUsage(headgate, 7_500)).isZero();
            assertThat(headgate.health().problems()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, raise maxKeys", "false, set history to a directory"})
    void pastAllRoomOnlyNewKeysLoseUsageAndTheNodeSaysSo(boolean disk, String mend, @TempDir Path history) {
        try (Headgate headgate = start("calendar: month", "per: 1h", 200, disk ? history : null)) {
            use(headgate, "plan", 0, 150);
            UsageByKeyTest.used(headgate, PeriodUsage.Which.CURRENT);
            use(headgate, "plan", 150, 5_000);

            assertThat(keysThatLostUsage(headgate, 150)).isZero();
            assertThat(headgate.health().problems())
                    .anyMatch(problem -> problem.startsWith("Rule 'plan' has lost usage") && problem.contains(mend));
        }
    }

    @Test
    void aRefundDoesNotReachPastAResetThroughAnEvictedCounter(@TempDir Path history) {
        try (Headgate headgate = start("calendar: month", "per: 1h", 10, history)) {
            Decision early = headgate.tryAcquire("plan", "ann");
            IntStream.range(0, 100).forEach(i -> headgate.tryAcquire("plan", "key" + i, 2));
            clock.advance(Duration.ofSeconds(1));
            headgate.reset("plan", "ann");
            headgate.tryAcquire("plan", "ann", 5);
            early.refund();

            assertThat(UsageByKeyTest.used(headgate, PeriodUsage.Which.CURRENT)).contains(Map.entry("ann", 5L));
        }
    }
}
