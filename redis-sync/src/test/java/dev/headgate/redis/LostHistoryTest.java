package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.internal.live.Json;
import dev.headgate.live.Action;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class LostHistoryTest {
    private static final String OPS = "hg1:lost:{ops}:";

    private final Resources resources = new Resources();
    private RedisServer redis;
    private Path file;
    private Headgate first;
    private Governance governance;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        redis = resources.add(RedisServer.start());
        file = Files.writeString(directory.resolve("headgate.yaml"), """
                redis: {master: "%s", namespace: lost, slowCall: 2s}
                rules: [{name: api, limit: 10, per: 1h, by: [user]}]
                """.formatted(redis.uri()));
        first = node();
        governance = first.operations().governance();
    }

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void nodesPutBackRulesHistoryAndAuditOnceAndInOrder() {
        changeAndLetNodesCopy();
        redis.command("FLUSHALL");
        var since = new AuditEntry(Json.FORMAT, Instant.now(), "ops", Action.RESET, "since", null, "");
        redis.command("LPUSH", OPS + "audit", Json.write(since));

        awaitReasons("since", "three", "reset", "reset", "two", "one");
        Poll.until("the history is back", () -> versions().equals(List.of(3L, 2L, 1L)));
        assertThat(governance.audit(0, 50))
                .filteredOn(entry -> entry.action() == Action.RESTORE)
                .extracting(AuditEntry::reason)
                .containsOnly("The store had lost this release", "The store had lost audit entries");
        governance.rollback(by("back"), 3L, 1L);
        assertThat(first.limit("api").rule().limit()).isEqualTo(1);
    }

    @Test
    void whatAPromotedReplicaLackedGoesBackOnTop() {
        changeAndLetNodesCopy();
        redis.command(
                "EVAL",
                "redis.call('LTRIM', KEYS[1], 4, -1) redis.call('ZREMRANGEBYSCORE', KEYS[2], 2, 3)"
                        + " redis.call('SET', KEYS[3], ARGV[1])",
                "3",
                OPS + "audit",
                OPS + "releases",
                OPS + "stamp",
                Long.toString(governance.history(2).get(0).stamp()));

        awaitReasons("three", "reset", "reset", "two", "one");
        Poll.until("the history is back", () -> versions().equals(List.of(3L, 2L, 1L)));
    }

    @Test
    void anEditMadeWhileRedisRefusesWritesIsAuditedLater() throws IOException {
        redis.command("CONFIG", "SET", "min-replicas-to-write", "1");
        Files.writeString(file, Files.readString(file).replace("limit: 10", "limit: 20"));
        Poll.until("the edit is in force", () -> first.limit("api").rule().limit() == 20);
        redis.command("CONFIG", "SET", "min-replicas-to-write", "0");

        awaitReasons("Its file was edited");
    }

    /** A node takes its first copy as it starts, so it has one by its second pulse. */
    private void changeAndLetNodesCopy() {
        governance.publish(by("one"), 0, "rules: [{name: api, limit: 1}]", 100, null);
        governance.publish(by("two"), 1, "rules: [{name: api, limit: 2}]", 100, null);
        governance.reset(by("reset"), "api", "bob");
        governance.publish(by("three"), 2, "rules: [{name: api, limit: 3}]", 100, null);
        Headgate joiner = node();
        Poll.until(
                "a period has ended on the joiner",
                () -> joiner.tryAcquire("api", "carol", 0).allowed()
                        && !first.operations().overview().traffic().isEmpty());
    }

    private void awaitReasons(String... reasons) {
        Poll.until(
                "the log reads " + List.of(reasons),
                () -> governance.audit(0, 50).stream()
                        .filter(entry -> entry.action() != Action.RESTORE)
                        .map(AuditEntry::reason)
                        .toList()
                        .equals(List.of(reasons)));
    }

    private List<Long> versions() {
        return governance.history(Long.MAX_VALUE).stream().map(Release::version).toList();
    }

    private Headgate node() {
        return resources.add(Headgate.builder()
                .config(file)
                .metrics(new SimpleMeterRegistry())
                .build());
    }

    private static Signature by(String reason) {
        return new Signature("ops", reason);
    }
}
