package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.headgate.Headgate;
import dev.headgate.decision.Outcome;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two nodes that sell a monthly plan. */
class FleetLookupTest {
    private static final String CONFIG = """
            redis: {master: '%s', namespace: plans, slowCall: 20s, maxWait: 10s}
            rules: [{name: plan, limit: 100, calendar: month, by: [user], limitFrom: contract, tolerance: 0%%}]
            """;
    private static final Resources RESOURCES = new Resources();
    private static final Map<String, Integer> CONTRACTS = new ConcurrentHashMap<>();

    private static RedisServer redis;
    private static Headgate one;
    private static Headgate other;

    @BeforeAll
    static void start() throws Exception {
        redis = RESOURCES.add(RedisServer.start());
        Path stored = Path.of(
                FleetLookupTest.class.getResource("format-1-calendar.redis").toURI());
        StoredFormatTest.load(redis, stored);
        one = node();
        other = node();
        Poll.until(
                "the nodes know each other",
                () -> one.health().nodes() == 2 && other.health().nodes() == 2);
    }

    private static Headgate node() {
        return RESOURCES.add(Headgate.builder()
                .configText(CONFIG.formatted(redis.uri()))
                .limitFrom("contract", CONTRACTS::get)
                .metrics(new SimpleMeterRegistry())
                .build());
    }

    @AfterAll
    static void close() {
        RESOURCES.close();
    }

    @Test
    void anUpgradeThatOneNodeIsToldOfFreesASpentKeyOnAll() {
        CONTRACTS.put("ann", 20);
        assertThat(admitted("ann")).isEqualTo(20);

        CONTRACTS.put("ann", 30);
        one.limit("plan").invalidate("ann").toCompletableFuture().join();
        Poll.until("the other node knows", () -> other.quota("plan", "ann").limit() == 30);

        assertThat(admitted("ann")).isEqualTo(10);
    }

    @Test
    void aNodeThatHeardOfAFullKeyGoesByTheLimitThatItFinds() {
        CONTRACTS.put("bob", 20);
        one.tryAcquire("plan", "bob", 20);
        Poll.until(
                "the key is full", () -> one.operations().usage("plan", "bob").used() == 20);
        assertThat(one.tryAcquire("plan", "bob").outcome()).isEqualTo(Outcome.LIMITED);

        CONTRACTS.put("bob", 500);

        assertThat(other.tryAcquire("plan", "bob", 300).allowed()).isTrue();
    }

    @Test
    void invalidatingAllReachesKeysThatOnlyAnotherNodeKnows() {
        other.tryAcquire("plan", "cat");
        CONTRACTS.put("cat", 0);

        one.limit("plan").invalidateAll();

        Poll.until("the other node knows", () -> other.quota("plan", "cat").limit() == 0);
        assertThat(admitted("cat")).isZero();
    }

    /** Never rewrite format-1-calendar.redis. Its times were moved to January 2100, so that its usage does not expire. */
    @Test
    void aStoredCalendarRowKeepsItsUsageAndItsEnd() {
        assertThat(one.quota("plan", "stored").remaining()).isEqualTo(10);

        Instant retry = Instant.now().plus(one.tryAcquire("plan", "stored", 50).retryAfter());

        assertThat(retry).isCloseTo(Instant.parse("2100-02-01T00:00:00Z"), within(1, ChronoUnit.MINUTES));
    }

    private static long admitted(String key) {
        return IntStream.range(0, 40)
                .filter(i -> (i % 2 == 0 ? other : one).tryAcquire("plan", key).allowed())
                .count();
    }
}
