package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.live.AuditEntry;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.live.StoreException;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.time.Clock;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Changes on nodes whose clocks differ, and while Redis fails. */
@Execution(CONCURRENT)
class FleetChangesTest {
    private static final Signature OPS = new Signature("ops", "a test");

    private final Resources resources = new Resources();
    private final RedisServer redis = resources.add(RedisServer.start());
    private final AtomicLong skippedMillis = new AtomicLong();

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void aReleaseHoldsAtOnceWhateverTheClocksAndAScheduleGoesByEachNodes() {
        Headgate fast = node(Duration.ofHours(1));
        Headgate slow = node(Duration.ZERO);
        of(fast).publish(OPS, 0, limit(2), 100, null);
        awaitLimit(slow, 2);
        of(slow).publish(OPS, 1, limit(3), 100, null);
        awaitLimit(fast, 3);

        // Its start lies before the time of the last release, which the fast clock has set.
        Instant start = Instant.now().plus(Duration.ofMinutes(30));
        of(slow).publish(OPS, 2, limit(4), 100, start, start.plus(Duration.ofHours(2)));
        awaitLimit(fast, 4);
        assertThat(slow.limit("api").rule().limit()).isEqualTo(3);
        skippedMillis.set(Duration.ofHours(2).toMillis());
        awaitLimit(slow, 4);
        awaitLimit(fast, 3);
        skippedMillis.set(Duration.ofHours(3).toMillis());
        awaitLimit(slow, 3);
        assertThat(of(fast).audit(0, 10)).extracting(AuditEntry::version).containsExactly(3L, 2L, 1L);
    }

    @Test
    void aResetThatFailsWhileRedisIsFrozenIsNotLoggedOnceItThaws() {
        Headgate node = node(Duration.ZERO);
        Poll.until(
                "the key is banned",
                () -> node.tryAcquire("api", "bob").retryAfter().toHours() > 20);
        redis.freeze();
        try {
            assertThatThrownBy(() -> of(node).reset(OPS, "api", "bob")).isInstanceOf(StoreException.class);
        } finally {
            redis.thaw();
        }
        Poll.until("Redis answers", () -> node.operations().overview().problem() == null);
        assertThat(of(node).audit(0, 10)).isEmpty();
        assertThat(node.tryAcquire("api", "bob").retryAfter().toHours()).isGreaterThan(20);
    }

    @Test
    void aResetThatRedisDoesNotConfirmIsLoggedAsThat() {
        Headgate node = node(Duration.ZERO);
        // The log still takes entries, but no key's usage can be written.
        redis.command("ACL", "SETUSER", "default", "resetkeys", "~hg1:changes:{ops}:*");
        assertThatThrownBy(() -> of(node).reset(OPS, "api", "bob")).hasMessageContaining("Reset it again");
        assertThat(of(node).audit(0, 10))
                .extracting(AuditEntry::summary)
                .containsExactly("not yet confirmed: key \"bob\" of api");
    }

    @Test
    void noKeyIsResetBeforeThatIsInTheLog() {
        Headgate node = node(Duration.ZERO);
        Poll.until(
                "the key is banned",
                () -> node.tryAcquire("api", "bob").retryAfter().toHours() > 20);
        redis.command("ACL", "SETUSER", "default", "-lpush");
        assertThatThrownBy(() -> of(node).reset(OPS, "api", "bob")).isInstanceOf(StoreException.class);
        assertThat(node.tryAcquire("api", "bob").retryAfter().toHours()).isGreaterThan(20);

        redis.command("ACL", "SETUSER", "default", "+lpush");
        of(node).reset(OPS, "api", "bob");
        assertThat(of(node).audit(0, 10))
                .extracting(AuditEntry::summary)
                .containsExactly("key \"bob\" of api", "not yet confirmed: key \"bob\" of api");
    }

    private Headgate node(Duration ahead) {
        Clock system = Clock.system();
        resources.add((AutoCloseable) system::close);
        Clock clock = new Clock() {
            @Override
            public long nanos() {
                return system.nanos();
            }

            @Override
            public long epochMillis() {
                return system.epochMillis() + ahead.toMillis() + skippedMillis.get();
            }

            @Override
            public void schedule(long delayNanos, Runnable task) {
                system.schedule(delayNanos, task);
            }

            @Override
            public void callBack(Runnable task) {
                system.callBack(task);
            }
        };
        Headgate node = resources.add(Headgate.builder()
                .configText("""
                        redis: {master: "%s", namespace: changes, slowCall: 2s}
                        rules: [{name: api, limit: 1, per: 1h, by: [user], ban: 1d}]
                        """.formatted(redis.uri()))
                .clock(clock)
                .metrics(new SimpleMeterRegistry())
                .build());
        Poll.until("Redis answers", () -> node.operations().overview().problem() == null);
        return node;
    }

    private static Governance of(Headgate node) {
        return node.operations().governance();
    }

    private static String limit(int limit) {
        return "rules: [{name: api, limit: " + limit + "}]";
    }

    private static void awaitLimit(Headgate node, int limit) {
        Poll.until("the limit is " + limit, () -> node.limit("api").rule().limit() == limit);
    }
}
