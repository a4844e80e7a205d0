package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.By;
import dev.headgate.annotations.CalendarUnit;
import dev.headgate.annotations.RateLimit;
import dev.headgate.config.Property;
import dev.headgate.decision.Quota;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            calendar: month                          | 2028-02-28T12:00:00Z | 2028-03-01T00:00:00Z
            calendar: month, zone: Europe/Berlin     | 2027-03-27T12:00:00Z | 2027-03-31T22:00:00Z
            calendar: week, zone: Asia/Kathmandu     | 2027-01-07T00:00:00Z | 2027-01-10T18:15:00Z
            calendar: day, zone: America/New_York    | 2027-03-14T05:00:00Z | 2027-03-15T04:00:00Z
            calendar: day, zone: America/New_York    | 2027-11-07T04:00:00Z | 2027-11-08T05:00:00Z
            calendar: day, zone: America/Sao_Paulo   | 2018-11-03T12:00:00Z | 2018-11-04T03:00:00Z
            calendar: day, zone: America/St_Johns    | 2006-10-29T03:00:00Z | 2006-10-30T03:30:00Z
            calendar: day, zone: Pacific/Apia        | 2011-12-30T09:00:00Z | 2011-12-30T10:00:00Z
            per: 30d, algorithm: fixed-window        | 2027-01-01T00:00:00Z | 2027-01-02T00:00:00Z
            per: 1w, algorithm: fixed-window         | 2027-01-04T00:00:00Z | 2027-01-07T00:00:00Z
            """)
    void aSpentQuotaReturnsWhenItsPeriodEndsAndNoSooner(String window, Instant start, Instant end) {
        var clock = new FakeClock(start);
        try (Headgate headgate = builder(window).clock(clock).build()) {
            Limit plan = headgate.limit("plan");
            Duration rest = Duration.between(start, end);

            assertThat(plan.tryAcquire("ann", 10).resetNanos(0)).isEqualTo(rest.toNanos());
            assertThat(plan.tryAcquire("ann").retryAfter()).isEqualTo(rest);
            clock.advance(rest.minusMillis(1));
            assertThat(plan.tryAcquire("ann").allowed()).isFalse();
            clock.advance(Duration.ofMillis(1));
            assertThat(plan.tryAcquire("ann", 10).allowed()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            calendar: month, per: 30d                | calendar: takes the place of per
            calendar: monht                          | did you mean 'month'?
            calendar: month, algorithm: token-bucket | calendar: counts in fixed windows
            per: 1d, zone: Europe/Berlin             | zone: needs calendar
            calendar: day, zone: Europe/Berlim       | did you mean 'Europe/Berlin'?
            calendar: day, zone: '+05:07'            | whole quarters of an hour
            calendar: day, anchor: billing-day       | anchor: needs calendar: week or month
            """)
    void aContradictionIsAnErrorWithItsCause(String window, String message) {
        assertThatThrownBy(() -> builder(window).build())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    /** Spring and Quarkus both hand their properties to {@code configProperties}. */
    @Test
    @RateLimit(
            name = "plan",
            limit = 10,
            calendar = CalendarUnit.MONTH,
            zone = "Asia/Tokyo",
            anchor = "day",
            limitFrom = "contract",
            by = By.USER)
    void anAnnotationAndAFrameworksPropertiesGiveTheSameRule(TestInfo test) {
        List<Property> properties = Stream.of(
                        "name=plan",
                        "limit=10",
                        "calendar=MONTH",
                        "zone=Asia/Tokyo",
                        "anchor=day",
                        "limit-from=contract",
                        "by[0]=user")
                .map(line -> line.split("=", 2))
                .map(pair -> new Property("rules[0]." + pair[0], pair[1], "the test"))
                .toList();
        RateLimit annotation = test.getTestMethod().orElseThrow().getAnnotation(RateLimit.class);

        try (Headgate headgate = Headgate.builder()
                .configProperties(List.of(properties), text -> text)
                .limitFrom("contract", key -> null)
                .anchor("day", key -> null)
                .clock(new FakeClock())
                .build()) {
            assertThat(headgate.rules().all()).containsExactly(LayeredRules.check(annotation, "here"));
        }
    }

    @Test
    void aLiveRuleMovesTheZoneWithItsUsageAndCanPutPerInTheCalendarsPlace(@TempDir Path history) {
        try (Headgate headgate = builder("calendar: day")
                .settings(settings -> settings.history(history))
                .clock(new FakeClock())
                .build()) {
            Governance governance = headgate.operations().governance();
            var by = new Signature("ann", "a move");
            headgate.tryAcquire("plan", "ann", 4);

            governance.publish(by, 0, "rules: [{name: plan, zone: '+09:00'}]", 100, null);
            assertThat(headgate.quota("plan", "ann")).isEqualTo(new Quota(10, 6, Duration.ofHours(24)));
            assertThat(headgate.quota("plan", "bob")).isEqualTo(new Quota(10, 10, Duration.ofHours(15)));

            governance.publish(by, 1, "rules: [{name: plan, per: 1m}]", 100, null);
            assertThat(headgate.limit("plan").rule().calendar()).isNull();
        }
    }

    private static Headgate.Builder builder(String window) {
        return Headgate.builder().configText("rules: [{name: plan, limit: 10, by: [user], " + window + "}]");
    }
}
