package dev.headgate;

import static dev.headgate.UsageByKeyTest.used;
import static dev.headgate.fleet.PeriodUsage.Which.CURRENT;
import static dev.headgate.fleet.PeriodUsage.Which.PREVIOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.By;
import dev.headgate.annotations.CalendarUnit;
import dev.headgate.annotations.RateLimit;
import dev.headgate.config.RedisSettings;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a node without Redis finds in its history directory. */
class KeptUsageTest {
    private static final String MONTH = "calendar: month";
    private static final Instant START = Instant.parse("2027-01-10T00:00:00Z");

    @TempDir
    Path history;

    private static Headgate.Builder plan(String window) {
        return Headgate.builder().configText("rules: [{name: plan, limit: 1000, by: [user], " + window + "}]");
    }

    private Headgate.Builder kept(String window) {
        return plan(window).settings(settings -> settings.history(history));
    }

    private Headgate start(String window, Instant at) {
        return kept(window).clock(new FakeClock(at)).build();
    }

    private void charge(String window, Instant at, String key, long cost) {
        try (Headgate headgate = start(window, at)) {
            assertThat(headgate.tryAcquire("plan", key, cost).allowed()).isTrue();
        }
    }

    private long remaining(String window, Instant at, String key) {
        try (Headgate headgate = start(window, at)) {
            return headgate.quota("plan", key).remaining();
        }
    }

    private Path file() throws IOException {
        try (Stream<Path> files = Files.list(history)) {
            return files.filter(file -> file.toString().endsWith(".dat"))
                    .findAny()
                    .orElseThrow();
        }
    }

    @Test
    void aMonthlyTotalIsExactAfterTenGracefulRestarts() {
        var random = new Random(16);
        Map<String, Long> expected = new HashMap<>();
        for (int day = 0; day < 10; day++) {
            try (Headgate headgate = start(MONTH, START.plus(Duration.ofDays(day)))) {
                for (int i = 0; i < 500; i++) {
                    String key = "customer" + (int) (100 * Math.pow(random.nextDouble(), 3));
                    long cost = 1L + random.nextInt(9);
                    boolean fits = expected.getOrDefault(key, 0L) + cost <= 1000;
                    assertThat(headgate.tryAcquire("plan", key, cost).allowed()).isEqualTo(fits);
                    expected.merge(key, fits ? cost : 0, Long::sum);
                }
            }
        }
        try (Headgate headgate = start(MONTH, Instant.parse("2027-01-31T23:59:59Z"))) {
            assertThat(used(headgate, CURRENT)).isEqualTo(expected).containsEntry("customer0", 1000L);
            assertThat(headgate.tryAcquire("plan", "customer0").retryAfter()).isEqualTo(Duration.ofSeconds(1));
        }
        try (Headgate headgate = start(MONTH, Instant.parse("2027-02-01T00:00:00Z"))) {
            assertThat(headgate.tryAcquire("plan", "customer0", 1000).allowed()).isTrue();
            assertThat(used(headgate, PREVIOUS)).isEqualTo(expected);
        }
    }

    /** 600 are used at the start and 200 six hours later. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            per: 1d                           | PT23H   | 200
            per: 1d                           | PT25H   | 800
            per: 1d                           | PT31H   | 1000
            per: 1d, algorithm: fixed-window  | PT23H   | 200
            per: 1d, algorithm: fixed-window  | PT24H   | 1000
            per: 1d, algorithm: token-bucket  | PT12H   | 700
            per: 1h                           | PT6H    | 1000
            """)
    void usageExpiresOnTimeAcrossRestarts(String window, Duration later, long remaining) {
        charge(window, START, "ann", 600);
        charge(window, START.plus(Duration.ofHours(6)), "ann", 200);

        assertThat(remaining(window, START.plus(later), "ann"))
                .isBetween(remaining - (window.contains("bucket") ? 1 : 0), remaining);
    }

    @ParameterizedTest
    @CsvSource({"calendar: month", "per: 30d"})
    void aResetAndARefundLastToo(String window) {
        charge(window, START, "ann", 600);
        try (Headgate headgate = start(window, START)) {
            headgate.reset("plan", "ann");
            headgate.tryAcquire("plan", "bob", 300).settle(100);
        }

        assertThat(remaining(window, START, "ann")).isEqualTo(1000);
        assertThat(remaining(window, START, "bob")).isEqualTo(900);
    }

    @Test
    void aClockThatWasWrongForOneRunCostsNoUsage() {
        Instant first = Instant.parse("2027-02-01T00:05:00Z");
        charge(MONTH, first, "ann", 600);

        assertThat(remaining(MONTH, first.minus(Duration.ofHours(1)), "ann")).isEqualTo(400);
        charge(MONTH, first.plus(Duration.ofDays(400)), "ann", 1000);
        charge(MONTH, Instant.EPOCH, "ann", 1000);
        assertThat(remaining(MONTH, first, "ann")).isEqualTo(400);
    }

    @Test
    void aClockThatWasSetBackMakesNoSlidingWindowLonger() {
        charge("per: 1d", START, "ann", 1000);

        try (Headgate headgate = start("per: 1d", START.minus(Duration.ofDays(365)))) {
            assertThat(headgate.tryAcquire("plan", "ann").retryAfter().toHours())
                    .isEqualTo(24);
        }
    }

    @Test
    void aWriteThatIsTornAnywhereCostsOnlyItself() throws IOException {
        charge(MONTH, START, "ann", 100);
        long first = Files.size(file());
        charge(MONTH, START, "ann", 20);
        Path file = file();
        byte[] whole = Files.readAllBytes(file);

        for (int length = 0; length < whole.length; length += 3) {
            Files.write(file, Arrays.copyOf(whole, length));
            charge(MONTH, START, "ann", 3);

            assertThat(remaining(MONTH, START, "ann")).isEqualTo(length < first ? 997 : 897);
        }
    }

    @Test
    void damageCostsOnlyTheWritesThatItHitsAndIsReported() throws IOException {
        charge(MONTH, START, "ann", 100);
        long ann = Files.size(file());
        charge(MONTH, START, "bob", 200);
        charge(MONTH, START, "ann", 1);
        byte[] bytes = Files.readAllBytes(file());
        bytes[(int) ann - 6] ^= 1;
        Files.write(file(), bytes);

        try (Headgate headgate = start(MONTH, START)) {
            assertThat(used(headgate, CURRENT)).isEqualTo(Map.of("ann", 101L, "bob", 200L));
            assertThat(headgate.health().problems()).singleElement().asString().contains("damaged bytes");
        }
    }

    @Test
    void aLaterFormatIsLeftAlone() throws IOException {
        charge(MONTH, START, "ann", 100);
        Files.writeString(file(), "headgate usage 2\nnew");

        assertThatThrownBy(() -> start(MONTH, START)).hasMessageContaining("not in a format that this release knows");
        assertThat(file()).hasContent("headgate usage 2\nnew");
    }

    /** Never rewrite usage-1: a new format gets a migration and a directory of its own. */
    @Test
    void theFirstFormatOpensWhole() throws Exception {
        try (Stream<Path> files =
                Files.list(Path.of(getClass().getResource("usage-1").toURI()))) {
            for (Path file : files.toList()) {
                Files.copy(file, history.resolve(file.getFileName()));
            }
        }
        try (Headgate headgate = firstFormat(Instant.parse("2027-02-01T12:00:00Z"))) {
            assertThat(used(headgate, PREVIOUS)).isEqualTo(Map.of("ann", 700L, "zoë\\007c", 1500L));
            assertThat(used(headgate, CURRENT)).isEqualTo(Map.of("ann", 40L));
            assertThat(headgate.quota("sliding", "acme", "secret").remaining()).isEqualTo(70);
            assertThat(headgate.quota("fixed", "ann").remaining()).isEqualTo(55);
            assertThat(headgate.quota("bucket", "ann").remaining()).isEqualTo(60);
        }
    }

    private Headgate firstFormat(Instant at) {
        return Headgate.builder()
                .configText("""
                        rules:
                          - {name: plan, limit: 1000, calendar: month, zone: Europe/Berlin, by: [user]}
                          - {name: sliding, limit: 100, per: 1d, by: [tenant, api-key]}
                          - {name: fixed, limit: 100, per: 1w, algorithm: fixed-window, by: [user]}
                          - {name: bucket, limit: 100, per: 1d, algorithm: token-bucket, by: [user]}
                        """)
                .settings(settings -> settings.history(history))
                .clock(new FakeClock(at))
                .build();
    }

    @Test
    void aCalendarRuleWithNowhereToKeepItsUsageStopsStartUp() {
        assertThatThrownBy(() -> plan(MONTH).build())
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("configText line 1", "calendar", "set history to a directory, or set redis");
    }

    @Test
    void soDoesOneThatKeepsOutOfRedis() {
        RedisSettings redis = RedisSettings.builder()
                .master("redis://127.0.0.1:1")
                .namespace("unused")
                .build();

        assertThatThrownBy(() -> plan(MONTH + ", scope: node").redis(redis).build())
                .hasMessageContaining("set history to a directory, since scope: node keeps it out of Redis");
    }

    @Test
    void aDirectoryThatCannotBeWrittenStopsACalendarRuleAndIsAProblemForAnyOther() throws IOException {
        history = Files.createFile(history.resolve("file")).resolve("history");

        assertThatThrownBy(() -> kept(MONTH).build()).hasMessageContaining("cannot be kept in the history directory");
        try (Headgate headgate = kept("per: 1d").build()) {
            assertThat(headgate.tryAcquire("plan", "ann", 1000).allowed()).isTrue();
            assertThat(headgate.tryAcquire("plan", "ann").allowed()).isFalse();
            assertThat(headgate.health().problems()).singleElement().asString().contains("begins afresh at each start");
        }
    }

    @Test
    void aLiveReleaseCannotBringInACalendarRuleThatHasNoDirectory() {
        try (Headgate holder = kept(MONTH).build();
                Headgate headgate = kept("per: 1m").build()) {
            String rules = "rules: [{name: daily, paths: [/*], limit: 5, calendar: day}]";

            assertThatThrownBy(() -> headgate.operations()
                            .governance()
                            .publish(new Signature("ops", "a plan"), 0, rules, 100, null))
                    .hasMessageContaining("another running limiter keeps its usage there");
            assertThat(holder.health().problems()).isEmpty();
        }
    }

    @RateLimit(name = "plan", limit = 1000, calendar = CalendarUnit.MONTH, by = By.USER)
    private static final class Resource {}

    @Test
    void aRuleThatAnAnnotationDeclaresLaterFindsItsUsageOrIsRefused() {
        charge(MONTH, START, "ann", 600);
        try (Headgate other = start("per: 1m", START)) {
            other.tryAcquire("plan", "ann");
        }

        try (Headgate headgate = Headgate.builder()
                .withoutConfig()
                .settings(settings -> settings.history(history))
                .clock(new FakeClock(START))
                .build()) {
            headgate.http().endpoint("Resource", Resource.class, List.of(), List.of());
            assertThat(headgate.quota("plan", "ann").remaining()).isEqualTo(400);
        }
        try (Headgate headgate = Headgate.builder().withoutConfig().build()) {
            assertThatThrownBy(() -> headgate.http().endpoint("Resource", Resource.class, List.of(), List.of()))
                    .hasMessageContaining("a restart would return every spent quota");
        }
    }

    @Test
    void aTestOnAFakeClockLeavesNothingBesideItsFile() throws IOException {
        Path file = Files.writeString(
                history.resolve("headgate.yaml"), "rules: [{name: plan, limit: 1, by: [user], calendar: month}]");
        for (int run = 0; run < 2; run++) {
            try (Headgate headgate =
                    Headgate.builder().config(file).clock(new FakeClock()).build()) {
                assertThat(headgate.tryAcquire("plan", "ann").allowed()).isTrue();
            }
        }
        assertThat(history.toFile().list()).containsExactly("headgate.yaml");
    }
}
