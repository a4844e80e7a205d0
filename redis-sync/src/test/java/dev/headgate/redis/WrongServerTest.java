package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.TlsRedis;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Health names the cause and the mend when the settings do not fit the server. */
@Execution(CONCURRENT)
class WrongServerTest extends NodeFixture {
    private void assertProblem(UnaryOperator<RedisSettings.Builder> where, String words) {
        try (Headgate node = node(where)) {
            await(node, State.DISCONNECTED);
            Poll.until("the server has answered", () -> !problem(node).contains("no answer"));
            assertThat(problem(node))
                    .contains(words)
                    .doesNotContain("hunter2", "return 1")
                    .hasSizeLessThan(250);
        }
    }

    @Test
    void anyNodeOfAClusterGivenAsMasterIsSentToCluster() {
        for (String uri : resources.add(RedisCluster.start()).uris()) {
            assertProblem(s -> s.master(uri), "name it in redis.cluster");
        }
    }

    @Test
    void aSingleServerGivenAsClusterOrSentinelIsSentToMaster() {
        RedisServer redis = redis();

        assertProblem(s -> s.cluster(redis.uri()), "name it in redis.master");
        assertProblem(s -> s.sentinels(redis.uri()).masterName("main"), "name it in redis.master");
    }

    @Test
    void aSentinelOrAReplicaGivenAsMasterIsCalledOne() {
        RedisSentinel group = resources.add(RedisSentinel.start());

        assertProblem(s -> s.master(group.sentinelUris().get(0)), "redis.sentinels");
        assertProblem(s -> s.master(group.replica().uri()), "read-only replica");
    }

    @Test
    void aRefusedSignInPointsToThePassword() {
        RedisServer redis = resources.add(RedisServer.withUser("shop", "right", "~* &* +@all"));

        assertProblem(s -> s.master(redis.uri()), "redis.password");
        assertProblem(s -> s.master(redis.uri()).username("shop").password("hunter2"), "redis.password");
    }

    @Test
    void anUnknownCaPointsToTheTrustStore() {
        TlsRedis redis = resources.add(TlsRedis.start());

        assertProblem(s -> s.master(redis.uri()), "sslTruststore");
    }

    @Test
    void aServerThatIsDownCannotBeReached() {
        RedisServer redis = redis();
        redis.kill();

        assertProblem(s -> s.master(redis.uri()), "Redis cannot be reached: ");
    }
}
