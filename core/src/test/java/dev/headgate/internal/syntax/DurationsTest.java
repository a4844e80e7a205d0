package dev.headgate.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "1m",
                "60s",
                "1 minute",
                "PT1M",
                "pt60s",
                " 1 Min ",
                "60 SECONDS",
                "60000ms",
                "minute",
                "1.0m",
                "1\u00a0min",
                "0h 1m"
            })
    void spellingsOfAMinuteAgree(String text) {
        assertThat(Durations.parse(text)).isEqualTo(Duration.ofMinutes(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            soon      | is not a duration
            60        | needs a unit
            1M        | minutes or months
            1 month   | no fixed length
            P1M       | is not a duration
            -1s       | is not a duration
            PT-1S     | negative
            0.5ms     | whole number of milliseconds
            367d      | longer than 366d
            1s 1m     | is not a duration
            1m30      | is not a duration
            1,5s      | is not a duration
            99999999999999999999999d | longer than 366d
            """)
    void whatIsUnclearIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(SyntaxException.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "1")
    void everyDurationSurvivesEachSpelling(@ForAll @LongRange(max = 31_622_400_000L) long millis) {
        Duration d = Duration.ofMillis(millis);
        String parts = "%d days %dh%d min %d.%03ds"
                .formatted(d.toDays(), d.toHoursPart(), d.toMinutesPart(), d.toSecondsPart(), d.toMillisPart());
        assertThat(List.of(Durations.format(d), d.toString(), parts))
                .map(Durations::parse)
                .containsOnly(d);
    }

    @Property(seed = "2", tries = 5000)
    void anyTextIsADurationInRangeOrARefusal(@ForAll("noise") String text) {
        try {
            assertThat(Durations.parse(text)).isBetween(Duration.ZERO, Durations.LONGEST);
        } catch (SyntaxException refusal) {
            assertThat(refusal.getMessage()).hasLineCount(1).hasSizeLessThan(1000);
        }
    }

    @Provide
    Arbitrary<String> noise() {
        return Fuzz.joined(Arbitraries.of(
                "0",
                "1",
                "60",
                "9223372036854775807",
                ".",
                ",",
                "-",
                "+",
                " ",
                "e",
                "P",
                "T",
                "M",
                "S",
                "D",
                "ms",
                "m",
                "s",
                "h",
                "d",
                "w",
                "minutes",
                "\u0663"));
    }
}
