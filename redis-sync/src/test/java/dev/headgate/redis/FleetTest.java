package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.rule.Rule;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Whole limiters on real Redis and real time. */
class FleetTest {
    private final Resources resources = new Resources();

    @AfterEach
    void stop() {
        resources.close();
    }

    /** Patient enough that a busy machine changes no outcome. */
    private Headgate node(UnaryOperator<RedisSettings.Builder> where) {
        RedisSettings redis = where.apply(RedisSettings.builder())
                .namespace("test")
                .maxWait(Duration.ofSeconds(1))
                .slowCall(Duration.ofSeconds(1))
                .build();
        return resources.add(Headgate.builder()
                .withoutConfig()
                .metrics(new SimpleMeterRegistry())
                .redis(redis)
                .rule(Rule.named("user").limit(100).per("1m").by(By.USER).build())
                .rule(Rule.named("hourly").limit(100).per("1h").by(By.API_KEY).build())
                .rule(Rule.named("exact")
                        .limit(10)
                        .per("1m")
                        .by(By.USER)
                        .consistency(Consistency.EXACT)
                        .build())
                .build());
    }

    private List<Headgate> fleet(int size, UnaryOperator<RedisSettings.Builder> where) {
        List<Headgate> nodes = Stream.generate(() -> node(where)).limit(size).toList();
        Poll.until(
                "all nodes are connected and near",
                () -> nodes.stream()
                        .map(Headgate::health)
                        .allMatch(health -> health.state() == State.CONNECTED && !health.far()));
        return nodes;
    }

    private static long admitted(List<Headgate> nodes, String rule, String key, IntStream requests) {
        return requests.filter(
                        i -> nodes.get(i % nodes.size()).tryAcquire(rule, key).allowed())
                .count();
    }

    private static long admitted(List<Headgate> nodes, String rule, String key, int requests) {
        return admitted(nodes, rule, key, IntStream.range(0, requests));
    }

    @Test
    void threeNearNodesAdmitExactlyTheLimit() {
        RedisServer redis = resources.add(RedisServer.start());
        List<Headgate> nodes = fleet(3, where -> where.master(redis.uri()));

        assertThat(admitted(nodes, "user", "spread", 100)).isEqualTo(100);
        assertThat(admitted(nodes, "user", "spread", 100)).isZero();
        assertThat(admitted(nodes.subList(2, 3), "user", "one node", 100)).isEqualTo(100);
        assertThat(admitted(nodes, "user", "one node", 100)).isZero();
        assertThat(admitted(nodes, "user", "threads", IntStream.range(0, 600).parallel()))
                .isEqualTo(100);
        assertThat(admitted(nodes, "exact", "exact", 30)).isEqualTo(10);
    }

    @Test
    void aLimitHoldsOnACluster() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        List<Headgate> nodes = fleet(2, where -> where.cluster(cluster.uris()));

        for (int key = 0; key < 20; key++) {
            assertThat(admitted(nodes, "user", "user-" + key, 120)).isEqualTo(100);
        }
        assertThat(cluster.masters())
                .noneMatch(master -> master.command("DBSIZE").equals("0"));
    }

    @Test
    void usageSurvivesASentinelFailover() {
        RedisSentinel group = resources.add(RedisSentinel.start());
        List<Headgate> nodes = fleet(
                2,
                where -> where.sentinels(group.sentinelUris())
                        .masterName(RedisSentinel.MASTER_NAME)
                        .reportInterval(Duration.ofMillis(500)));
        assertThat(admitted(nodes, "hourly", "key", 70)).isEqualTo(70);

        group.master().kill();
        Poll.until(
                "both nodes use the new master",
                () -> nodes.stream()
                        .allMatch(node -> node.health().state() == State.CONNECTED
                                && node.tryAcquire("exact", "probe-" + System.nanoTime())
                                        .allowed()));

        assertThat(admitted(nodes, "hourly", "key", 100)).isEqualTo(30);
    }

    @Test
    void aNodeStartsWithoutRedisAndJoinsWhenItComesUp() {
        RedisServer redis = resources.add(RedisServer.start());
        redis.kill();
        List<Headgate> early = List.of(node(where -> where.master(redis.uri())));
        assertThat(early.get(0).health().state()).isEqualTo(State.DISCONNECTED);
        assertThat(admitted(early, "hourly", "key", 60)).isEqualTo(60);

        redis.restart();
        Poll.until("the node has joined", () -> early.get(0).health().state() == State.CONNECTED);
        early.get(0).close();

        assertThat(admitted(fleet(1, where -> where.master(redis.uri())), "hourly", "key", 100))
                .isEqualTo(40);
    }

    @Test
    void theSuccessorOfACrashedOnlyNodeStartsPromptlyAndServesNewUsers() {
        RedisServer redis = resources.add(RedisServer.start());
        try (DelayProxy path = DelayProxy.start(redis.port(), Duration.ZERO)) {
            assertThat(admitted(fleet(1, where -> where.master(path.uri())), "user", "earlier", 5))
                    .isEqualTo(5);
        }

        long start = System.nanoTime();
        List<Headgate> successor = List.of(node(where -> where.master(redis.uri())));

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(7));
        for (int user = 0; user < 10; user++) {
            assertThat(admitted(successor, "user", "new-" + user, 40)).isEqualTo(40);
        }
        assertThat(successor.get(0).health().state()).isEqualTo(State.CONNECTED);
        assertThat(successor.get(0).health().nodes())
                .as("the crashed node is still a member")
                .isEqualTo(2);
    }

    @Test
    void redisHoldsNoApiKeyAndNothingWithoutATtl() {
        RedisServer redis = resources.add(RedisServer.start());
        List<Headgate> nodes = fleet(1, where -> where.master(redis.uri()));
        admitted(nodes, "hourly", "top-secret", 200);
        admitted(nodes, "user", "visible{}name", 1);
        nodes.get(0).close();

        String everything = redis.command("EVAL", """
                local all = {}
                for _, key in ipairs(redis.call('KEYS', '*')) do
                  all[#all + 1] = key .. (redis.call('PTTL', key) < 0 and ' has no TTL' or '')
                  if redis.call('TYPE', key).ok == 'zset' then
                    all[#all + 1] = table.concat(redis.call('ZRANGE', key, 0, -1))
                  end
                end
                return table.concat(all, ' ')""", "0");

        assertThat(everything).contains("hg1:test:", "hourly").doesNotContain("top-secret", "visible", "has no TTL");
    }
}
