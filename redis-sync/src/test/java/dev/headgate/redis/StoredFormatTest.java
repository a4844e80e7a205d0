package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Opens what release 0.1.0 stored. Never rewrite format-1.redis: a new format gets a migration and a file of its own.
 * The master's clock stood in the year 2100 when it was written, so its usage does not expire.
 */
class StoredFormatTest {
    static final String RULES = """
            rules:
              - {name: daily, limit: 100, per: 1d, by: [user]}
              - {name: seats, limit: 200000, per: 1d, by: [tenant, api-key], tolerance: 0%}
              - {name: login, limit: 2, per: 1m, by: [user], ban: 1h}
            """;

    private static RedisServer redis;
    private static Headgate headgate;

    @BeforeAll
    static void open() throws Exception {
        redis = RedisServer.start();
        load(redis, Path.of(StoredFormatTest.class.getResource("format-1.redis").toURI()));
        headgate = node(redis);
        Poll.until(
                "the node is near and has the rules",
                () -> !headgate.health().far() && headgate.operations().version() == 2);
    }

    static void load(RedisServer into, Path commands) throws Exception {
        Process load = new ProcessBuilder("redis-cli", "-p", Integer.toString(into.port()))
                .redirectInput(commands.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(load.waitFor()).isZero();
    }

    static Headgate node(RedisServer master) {
        return Headgate.builder()
                .configText(RULES)
                .metrics(new SimpleMeterRegistry())
                .redis(RedisSettings.builder()
                        .master(master.uri())
                        .namespace("stored")
                        .maxWait(Duration.ofSeconds(1))
                        .slowCall(Duration.ofSeconds(1))
                        .build())
                .build();
    }

    @AfterAll
    static void close() {
        headgate.close();
        redis.close();
    }

    private static long admitted(int requests, BooleanSupplier request) {
        return IntStream.range(0, requests).filter(i -> request.getAsBoolean()).count();
    }

    @Test
    void usageStillCountsUnderThePublishedLimit() {
        assertThat(admitted(200, () -> headgate.tryAcquire("daily", "light").allowed()))
                .isEqualTo(120 - 7);
        assertThat(admitted(200, () -> headgate.tryAcquire("daily", "busy").allowed()))
                .isEqualTo(120 - 90);
    }

    @Test
    void largeUsageUnderACompositeSecretKeyStillCounts() {
        var seats = headgate.limit("seats");

        assertThat(admitted(
                        30,
                        () -> seats.tryAcquire(List.of("acme", "secret"), 10_000)
                                .allowed()))
                .isEqualTo(20 - 13);
    }

    @Test
    void aBanStillHolds() {
        assertThat(headgate.tryAcquire("login", "banned").retryAfter()).isGreaterThan(Duration.ofMinutes(30));
    }

    @Test
    void releasesAndTheAuditLogAreWholeAndGoOn() {
        Governance governance = headgate.operations().governance();

        assertThat(governance.history(Long.MAX_VALUE))
                .extracting(Release::version)
                .containsExactly(2L, 1L);
        assertThat(governance.audit(0, 10))
                .extracting(AuditEntry::action)
                .containsExactly(Action.PROMOTE, Action.PUBLISH);
        assertThat(governance.audit(0, 10)).extracting(AuditEntry::author).containsOnly("ops");
        assertThat(governance
                        .publish(
                                new Signature("ops", "again"),
                                2,
                                governance.latest().rules() + "\n  - {name: login, limit: 3}",
                                100,
                                null)
                        .version())
                .isEqualTo(3);
    }
}
