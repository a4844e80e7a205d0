package dev.headgate.redis;

import static dev.headgate.fleet.PeriodUsage.Which.CURRENT;
import static dev.headgate.fleet.PeriodUsage.Which.PREVIOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.decision.Decision;
import dev.headgate.fleet.PeriodUsage;
import dev.headgate.health.Health.State;
import dev.headgate.live.StoreException;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FleetUsageTest extends NodeFixture {
    /** A zone in which it is far from midnight, so that no period ends during a test. */
    private final String zone = LocalTime.now(ZoneOffset.UTC).plusHours(2).getHour() < 4 ? "+06:00" : "UTC";

    private final RedisServer redis = redis();

    private Headgate node(String uri, long maxKeys) {
        return node(uri, maxKeys, Duration.ofSeconds(2));
    }

    private Headgate node(String uri, long maxKeys, Duration slowCall) {
        Headgate node = resources.add(Headgate.builder()
                .configText("""
                        rules:
                          - {name: plan, limit: 1000, calendar: month, zone: '%s', by: [user]}
                          - {name: hourly, limit: 100, per: 1h, algorithm: fixed-window, by: [ip]}
                        """.formatted(zone))
                .maxKeys(maxKeys)
                .metrics(new SimpleMeterRegistry())
                .redis(settings(s -> s.master(uri).slowCall(slowCall).reportInterval(Duration.ofMillis(500))))
                .build());
        await(node, State.CONNECTED);
        return node;
    }

    private static Map<String, Long> used(Headgate node) {
        try (Stream<PeriodUsage> all = node.operations().usageByKey("plan", CURRENT)) {
            return all.collect(Collectors.toMap(PeriodUsage::key, PeriodUsage::used));
        }
    }

    @Test
    void aMonthlyTotalIsExactAfterTenGracefulRestarts() {
        var random = new Random(16);
        Map<String, Long> expected = new HashMap<>();
        for (int start = 0; start < 10; start++) {
            try (Headgate node = node(redis.uri(), 50)) {
                for (int i = 0; i < 200; i++) {
                    String key = "customer" + (i % 40 == 0 ? 0 : 1 + random.nextInt(150));
                    Decision call = node.tryAcquire("plan", key, 10);
                    assertThat(call.allowed()).isTrue();
                    long actual = key.equals("customer0") ? 17 : random.nextInt(20);
                    call.settle(actual);
                    expected.merge(key, actual, Long::sum);
                }
            }
        }
        Headgate node = node(redis.uri(), 50);

        assertThat(used(node)).isEqualTo(expected).containsEntry("customer0", 850L);
        assertThat(node.operations().usageByKey("plan", PREVIOUS)).isEmpty();
        assertThat(node.quota("plan", "customer0").remaining()).isEqualTo(150);
    }

    @Test
    void aFloodUnderAnotherRuleCostsAQuotaNothingAndAddsNoLedger() {
        Headgate node = node(redis.uri(), 400);
        for (int i = 0; i < 300; i++) {
            node.limit("plan").charge("customer" + i, 400);
        }
        for (int i = 0; i < 5_000; i++) {
            node.tryAcquire("hourly", "10.0." + i / 256 + "." + i % 256);
        }
        node.close();
        Headgate next = node(redis.uri(), 400);

        assertThat(used(next))
                .hasSize(300)
                .allSatisfy((key, used) -> assertThat(used)
                        .isEqualTo(400)
                        .isEqualTo(next.operations().usage("plan", key).used()));
        assertThat(redis.command("KEYS", "*:u1:*").lines()).hasSizeLessThanOrEqualTo(300 + 2 * 16);
    }

    @Test
    void aResetOnOneNodeClearsWhatEveryNodeHasUsedAndNothingAfter() {
        Headgate first = node(redis.uri(), 1000);
        Headgate second = node(redis.uri(), 1000);
        first.tryAcquire("plan", "ann", 20);
        second.tryAcquire("plan", "ann", 30);
        second.tryAcquire("plan", "bob", 7);
        used(second);
        second.tryAcquire("plan", "ann", 4);

        first.reset("plan", "ann").toCompletableFuture().join();
        first.limit("plan").charge("ann", 2);
        Poll.until("the other node has heard", () -> second.quota("plan", "ann").remaining() >= 998);
        second.limit("plan").charge("ann", 1);
        second.close();

        assertThat(used(first)).isEqualTo(Map.of("ann", 3L, "bob", 7L));
    }

    @Test
    void depositsThatTimeOutAndArriveLateCountOnce() {
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        Headgate node = node(path.uri(), 1000, Duration.ofMillis(200));
        node.limit("plan").charge("ann", 1);
        used(node);

        path.cut();
        node.limit("plan").charge("ann", 20);
        assertThatThrownBy(() -> used(node)).isInstanceOf(StoreException.class);
        node.limit("plan").charge("ann", 300);
        path.restore();
        await(node, State.CONNECTED);

        assertThat(used(node)).isEqualTo(Map.of("ann", 321L));
    }

    @Test
    void aNodeThatStopsWhileRedisIsTooSlowForRequestsStillDepositsItsUsage() {
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        Headgate node = node(path.uri(), 1000, Duration.ofMillis(200));
        path.cut();
        await(node, State.DISCONNECTED);
        node.limit("plan").charge("ann", 20);
        path.setRoundTrip(Duration.ofMillis(250));
        path.restore();
        node.close();

        assertThat(used(node(redis.uri(), 1000))).isEqualTo(Map.of("ann", 20L));
    }

    @Test
    void aRedisThatRestartsEmptyGetsWhatTheCountersKnowAndTheNodeSaysSo() {
        Headgate node = node(redis.uri(), 100_000);
        Map<String, Long> expected = new HashMap<>();
        // More than the node keeps deposits of.
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < 2_000; i++) {
                node.limit("plan").charge("customer" + i, 3);
                expected.merge("customer" + i, 3L, Long::sum);
            }
            assertThat(node.operations().usageByKey("plan", PREVIOUS)).isEmpty();
        }

        redis.command("FLUSHALL");
        node.limit("plan").charge("late", 5);
        expected.put("late", 5L);

        Poll.until("the usage is back", () -> used(node).size() == expected.size());
        assertThat(used(node)).isEqualTo(expected);
        assertThat(problem(node)).contains("Redis has lost data");
    }

    @Test
    void depositsThatAReplicaHadMissedAreSentAgainAfterAFailoverAndCountOnce() {
        RedisServer replica = resources.add(RedisServer.replicaOf(redis.port())).awaitSynced();
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ZERO));
        Headgate node = node(path.uri(), 1000);
        node.limit("plan").charge("ann", 1);
        used(node);
        redis.command("SET", "copied", "yes");
        Poll.until(
                "the replica has that", () -> replica.command("GET", "copied").contains("yes"));
        replica.command("REPLICAOF", "NO", "ONE");
        node.limit("plan").charge("ann", 20);
        node.limit("plan").charge("bob", 7);
        used(node);

        path.retarget(replica.port());
        redis.kill();

        // The node is idle, and has to find out by itself.
        Headgate reader = node(replica.uri(), 1000);
        Poll.until("the node has sent them again", () -> used(reader).equals(Map.of("ann", 21L, "bob", 7L)));
        await(node, State.CONNECTED);
        node.limit("plan").charge("ann", 300);
        assertThat(used(node)).isEqualTo(Map.of("ann", 321L, "bob", 7L));
    }

    @Test
    void aNodeSaysSoWhenMoreKeysWaitForRedisThanItHasRoomFor() {
        Headgate node = node(redis.uri(), 1000);
        redis.kill();
        await(node, State.DISCONNECTED);
        for (int i = 0; i < 70_000; i++) {
            node.limit("plan").charge("customer" + i, 1);
        }

        Poll.until("health has both losses", () -> {
            String problems = node.health().problems().toString();
            return problems.contains("has lost usage of some keys")
                    && problems.contains("A long window has lost usage");
        });
    }
}
