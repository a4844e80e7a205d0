package dev.headgate;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.headgate.decision.LimitEvent.ThresholdReached;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThresholdsTest {
    private static final String MONTHLY = "limit: 100, calendar: month, by: [tenant], thresholds: [100%, 80%, 150%]";

    private final Queue<ThresholdReached> heard = new ConcurrentLinkedQueue<>();
    private FakeClock clock;

    @TempDir
    Path history;

    private Headgate start(String fields, String time) {
        clock = new FakeClock(Instant.parse(time));
        return Headgate.builder()
                .configText("rules: [{name: plan, " + fields + "}]")
                .settings(settings -> settings.history(history))
                .clock(clock)
                .limitFrom("contract", key -> 500L)
                .listener(event -> {
                    if (event instanceof ThresholdReached reached) {
                        heard.add(reached);
                    }
                })
                .build();
    }

    private List<String> told() {
        return heard.stream()
                .map(it -> it.key() + " " + it.percent() + "% " + it.used() + "/" + it.limit())
                .toList();
    }

    /** Time may not jump while a threshold is on its way. */
    private void awaitTold(int count) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(ofSeconds(30))
                .until(() -> heard.size() >= count);
    }

    @Test
    void eachIsToldOnceInAPeriodWhateverReachesIt() {
        try (Headgate headgate =
                start(MONTHLY + ", pace: 10d, overrides: {keys: {big: 1000}}", "2027-01-19T08:00:00Z")) {
            Limit plan = headgate.limit("plan");
            plan.tryAcquire("acme", 10).settle(79);
            plan.charge("big", 790);
            clock.advance(ofDays(11));
            plan.tryAcquire("acme", 1).refund();
            plan.tryAcquire("acme", 5).settle(30);
            plan.charge("acme", 50);
            plan.charge("big", 10);
            plan.reset("acme");
            plan.charge("acme", 200);
            awaitTold(4);
            clock.advance(ofDays(2));
            plan.charge("acme", 100);
        }

        assertThat(told())
                .containsExactly(
                        "acme 80% 80/100",
                        "acme 100% 109/100",
                        "acme 150% 159/100",
                        "big 80% 800/1000",
                        "acme 80% 100/100",
                        "acme 100% 100/100");
        assertThat(heard.peek().periodEnd()).isEqualTo("2027-02-01T00:00:00Z");
    }

    @Test
    void workOfANewKeyIsMeasuredByItsOwnLimitAndNotByTheDefault() {
        try (Headgate headgate = start(MONTHLY + ", limitFrom: contract", "2027-01-19T08:00:00Z")) {
            headgate.limit("plan").charge("acme", 400);
            headgate.quota("plan", "acme");
            awaitTold(1);
        }

        assertThat(told()).containsExactly("acme 80% 400/500");
    }

    @Test
    void aRestartTellsNothingTwiceAndForgetsNothing() {
        for (int run = 0; run < 6; run++) {
            try (Headgate headgate = start(MONTHLY, "2027-01-1" + run + "T08:00:00Z")) {
                headgate.limit("plan").charge("acme", 20);
            }
        }

        assertThat(told()).containsExactly("acme 80% 80/100", "acme 100% 100/100");
    }

    /** Never rewrite thresholds-1.txt: a new format gets a file of its own. Its last line is one that a crash cut short. */
    @Test
    void theMarksOfFormat1StillHold() throws IOException {
        try (var stored = getClass().getResourceAsStream("/thresholds-1.txt")) {
            Files.copy(stored, history.resolve("thresholds-1.txt"));
        }
        for (int run = 0; run < 2; run++) {
            try (Headgate headgate = start(MONTHLY, "2027-01-20T08:00:00Z")) {
                headgate.limit("plan").charge("acme", 60);
            }
        }

        assertThat(told()).containsExactly("acme 100% 120/100");
    }

    @Test
    void theFileOfMarksDoesNotGrowWithTheYears() throws IOException {
        try (Headgate headgate = start("limit: 1, per: 1m, thresholds: [100%]", "2027-01-19T08:00:00Z")) {
            for (int round = 1; round <= 10; round++) {
                for (int key = 0; key < 300; key++) {
                    headgate.tryAcquire("plan", round + "-" + key);
                }
                awaitTold(300 * round);
                clock.advance(ofMinutes(5));
            }
        }

        assertThat(Files.readAllLines(history.resolve("thresholds-1.txt"))).hasSizeBetween(300, 1700);
    }

    @Test
    void underASlidingWindowAPeriodBeginsWithItsEvent() {
        try (Headgate headgate = start("limit: 60, per: 1m, thresholds: [50%]", "2027-01-19T08:00:10Z")) {
            for (int second = 0; second < 150; second++) {
                headgate.tryAcquire("plan", "steady");
                awaitTold((second + 31) / 60);
                clock.advance(ofSeconds(1));
            }
        }

        assertThat(heard)
                .extracting(it -> it.time().toString().substring(11))
                .containsExactly("08:00:39Z", "08:01:39Z", "08:02:39Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"80", "0.8", "0%", "1000%", "79.5%", "[80%, off]"})
    void aThresholdThatIsNoWholePercentageIsAnError(String written) {
        assertThatThrownBy(() -> start("limit: 5, per: 1m, thresholds: " + written, "2027-01-19T08:00:00Z"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("configText line 1", "thresholds", "such as 80%");
    }
}
