package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.TlsRedis;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

@Execution(CONCURRENT)
class LinkTopologyTest extends LinkFixture {
    @Test
    void noticesMoveToTheMasterWhileTheReplicaIsCutOff() {
        RedisServer master = redis();
        DelayProxy replication = resources.add(DelayProxy.start(master.port(), Duration.ZERO));
        RedisServer replica = resources.add(RedisServer.replicaOf(replication.port()));

        assertFallsBackBetween(master, replica, replication::cut, replication::restore);
    }

    @Test
    void noticesMoveToTheMasterWhileTheReplicaIsDead() {
        RedisServer master = redis();
        RedisServer replica = resources.add(RedisServer.replicaOf(master.port()));

        assertFallsBackBetween(master, replica, replica::kill, replica::restart);
    }

    @Test
    void noticesMoveToTheMasterWhileTheReplicaIsFrozen() {
        RedisServer master = redis();
        RedisServer replica = resources.add(RedisServer.replicaOf(master.port()));

        assertFallsBackBetween(master, replica, replica::freeze, replica::thaw);
    }

    private void assertFallsBackBetween(RedisServer master, RedisServer replica, Runnable fault, Runnable repair) {
        RedisLink link = workingLink(s -> s.master(master.uri()).replica(replica.uri()));
        awaitListeningOnlyOn(replica, master, link);

        fault.run();
        Poll.until("the link listens on the master", () -> hasSubscriber(master));
        awaitNotice(link);

        repair.run();
        awaitListeningOnlyOn(replica, master, link);
    }

    private void awaitListeningOnlyOn(RedisServer replica, RedisServer master, RedisLink link) {
        Poll.until("the link listens only on the replica", () -> hasSubscriber(replica) && !hasSubscriber(master));
        awaitNotice(link);
    }

    @Test
    void theLinkFollowsASentinelFailover() {
        RedisSentinel group = resources.add(RedisSentinel.start());
        RedisLink link = workingLink(s -> s.sentinels(group.sentinelUris()).masterName(RedisSentinel.MASTER_NAME));

        group.master().kill();

        Poll.until("writes work again", () -> succeeds(count(link, "k")));
        assertThat(group.replica().command("EXISTS", "k")).isEqualTo("1");
        awaitNotice(link);
    }

    @Test
    void theDatabaseInASentinelsAddressIsTheMasters() {
        RedisSentinel group = resources.add(RedisSentinel.start());
        RedisLink link =
                workingLink(s -> s.sentinels(group.sentinelUris().get(0) + "/2").masterName(RedisSentinel.MASTER_NAME));

        count(link, "k").join();

        assertThat(group.master().info("db2")).startsWith("keys=1,");
        assertThat(group.master().info("db0")).isEmpty();
    }

    @Test
    void aDatabaseThatCannotBeUsedStopsStartUp() {
        String uri = redis().uri();

        assertThatThrownBy(() -> link(s -> s.sentinels(uri + "/2", uri + "/3").masterName("main")))
                .hasMessage("redis.sentinels: the addresses name different databases");
        assertThatThrownBy(() -> link(s -> s.cluster(uri + "/2"))).hasMessageContaining("only database 0");
    }

    @Test
    void shardsSpreadOverACluster() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        RedisLink link = workingLink(s -> s.cluster(cluster.uris().subList(0, 1)));

        for (int shard = 0; shard < 16; shard++) {
            assertThat(count(link, "test:{" + shard + "}:k").join()).containsExactly(1L);
        }
        assertThat(cluster.masters()).noneMatch(node -> node.command("DBSIZE").equals("0"));
    }

    @Test
    void theManualsStepsTrustAPrivateCaForTheHostThatItNames() {
        TlsRedis redis = resources.add(TlsRedis.start());
        redis.run(RedisPage.file("trust.sh"));

        String named = redissonFile(redis, redis.uri());
        assertThat(count(workingLink(s -> s.redissonConfig(named)), "k").join()).containsExactly(1L);

        String other = redissonFile(redis, redis.uri().replace("127.0.0.1", "localhost"));
        assertThatThrownBy(count(link(s -> s.redissonConfig(other)), "k")::join).hasMessageContaining("localhost");
    }

    private String redissonFile(TlsRedis redis, String uri) {
        String text = RedisPage.file("redisson.yaml")
                .replace("/etc/shop", redis.directory().toString())
                .replace("rediss://redis.internal:6379", uri);
        return resources.add(new Scratch()).write("redisson.yaml", text).toString();
    }

    @Test
    void anUntrustedCertificateIsRefused() {
        TlsRedis redis = resources.add(TlsRedis.start());

        assertThat(succeeds(count(link(s -> s.master(redis.uri())), "k"))).isFalse();
    }
}
