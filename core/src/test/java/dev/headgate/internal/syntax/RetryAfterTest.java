package dev.headgate.internal.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            120                               |                               | 120000
            ' 7 '                             |                               | 7000
            0.25                              |                               | 250
            '30,30'                           |                               | 30000
            Mon, 04 Jan 2027 12:00:45 GMT     |                               | 45000
            Monday, 04-Jan-27 12:00:45 GMT    |                               | 45000
            Mon Jan  4 12:00:45 2027          |                               | 45000
            Mon, 04 Jan 2027 11:00:10 GMT     | Mon, 04 Jan 2027 11:00:00 GMT | 10000
            Mon, 04 Jan 2027 12:00:45 GMT     | yesterday                     | 45000
                                              |                               | 1000
            ''                                |                               | 1000
            0                                 |                               | 1000
            -5                                |                               | 1000
            soon                              |                               | 1000
            NaN                               |                               | 1000
            Sun, 03 Jan 2027 12:00:00 GMT     |                               | 1000
            Mon, 32 Jan 2027 25:00:00 GMT     |                               | 1000
            1799064000                        |                               | 3600000
            99999999999999999999999999999     |                               | 3600000
            Fri, 31 Dec 9999 23:59:59 GMT     |                               | 3600000
            """)
    void anyValueGivesAPauseThatIsNeitherNothingNorEndless(String retryAfter, String date, long millis) {
        assertThat(RetryAfter.read(retryAfter, date, Instant.parse("2027-01-04T12:00:00Z")))
                .hasMillis(millis);
    }
}
