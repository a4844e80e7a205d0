package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Opens what release 0.1.0 stored under the algorithms that {@link StoredFormatTest} lacks. Never rewrite
 * format-1-algorithms.redis. The master's clock stood in the year 2100 when it was written, so its usage does not
 * expire.
 */
class StoredAlgorithmsTest {
    private static final String CONFIG = """
            redis: {master: '%s', namespace: algorithms, slowCall: 20s}
            rules:
              - {name: bucket, limit: 100, per: 30d, by: [user], algorithm: token-bucket, tolerance: 0%%}
              - {name: fixed, limit: 100, per: 30d, by: [user], algorithm: fixed-window, tolerance: 0%%}
              - {name: permits, limit: 100, per: 1d, by: [user], algorithm: concurrency, tolerance: 0%%}
            """;
    private static final Resources RESOURCES = new Resources();

    private static Headgate headgate;

    @BeforeAll
    static void open() throws Exception {
        RedisServer redis = RESOURCES.add(RedisServer.start());
        Path stored = Path.of(StoredAlgorithmsTest.class
                .getResource("format-1-algorithms.redis")
                .toURI());
        StoredFormatTest.load(redis, stored);
        headgate = RESOURCES.add(Headgate.builder()
                .configText(CONFIG.formatted(redis.uri()))
                .metrics(new SimpleMeterRegistry())
                .build());
        Poll.until("the node is near", () -> !headgate.health().far());
    }

    @AfterAll
    static void close() {
        RESOURCES.close();
    }

    @ParameterizedTest
    @CsvSource({
        "bucket, light, 7",
        "bucket, busy, 90",
        "fixed, light, 7",
        "fixed, busy, 90",
        "permits, light, 7",
        "permits, busy, 90"
    })
    void usageStillCounts(String rule, String user, int used) {
        assertThat(headgate.quota(rule, user).remaining()).isEqualTo(100 - used);
        assertThat(IntStream.rangeClosed(0, 100 - used)
                        .filter(i -> headgate.tryAcquire(rule, user).allowed())
                        .count())
                .isEqualTo(100 - used);
    }
}
