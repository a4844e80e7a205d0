package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.config.RedisSettings;
import dev.headgate.rule.ConfigException;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Redisson file names classes and setters, so the bundled Redisson must have them under their usual names. */
@Execution(CONCURRENT)
class RedissonFileTest extends LinkFixture {
    @Test
    void aFileWrittenForAnApplicationsRedissonWorks() {
        RedisServer redis = redis();
        Transport link = workingTransport(file("""
                codec: !<org.redisson.codec.JsonJacksonCodec>
                  # The link has a codec of its own.
                  allowedClasses: [com.example.Order]

                threads: 16
                transportMode: NIO
                protocol: RESP3
                nettyHook: !<org.redisson.client.DefaultNettyHook> {}
                addressResolverGroupFactory: !<org.redisson.connection.RoundRobinDnsAddressResolverGroupFactory> {}
                singleServerConfig:
                  address: "%s"
                  database: 3
                  clientName: from-the-file
                  retryDelay: !<org.redisson.config.EqualJitterDelay> {baseDelay: PT1S, maxDelay: PT2S}
                  reconnectionDelay: !!org.redisson.config.ConstantDelay {delay: PT1S}
                """, redis.uri()));

        count(link, "k").join();

        assertThat(redis.command("CLIENT", "LIST")).containsPattern("name=from-the-file .* db=3 .* resp=3");
    }

    @Test
    void sentinelsWorkBehindAddressTranslation() {
        RedisSentinel group = resources.add(RedisSentinel.start());
        RedisServer translated = redis();
        Transport link = workingTransport(
                file("""
                sentinelServersConfig:
                  masterName: main
                  sentinelAddresses: ["%s"]
                  checkSentinelsList: false
                  natMapper: !<org.redisson.config.HostPortNatMapper>
                    hostsPortMap: { "127.0.0.1:%d": "127.0.0.1:%d" }
                """, group.sentinelUris().get(0), group.master().port(), translated.port()));

        count(link, "k").join();

        assertThat(translated.command("GET", "k")).isEqualTo("1");
    }

    @Test
    void aClusterWorks() {
        RedisCluster cluster = resources.add(RedisCluster.start());

        Transport link = workingTransport(file("""
                clusterServersConfig:
                  nodeAddresses: ["%s"]
                  loadBalancer: !<org.redisson.connection.balancer.RandomLoadBalancer> {}
                  failedSlaveNodeDetector: !<org.redisson.client.FailedConnectionDetector> {checkInterval: 1000}
                """, cluster.uris().get(0)));

        assertThat(count(link, "k").join()).containsExactly(1L);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "replicatedServersConfig: {nodeAddresses: ['%s']}",
                "masterSlaveServersConfig: {masterAddress: '%s'}"
            })
    void theOtherKindsOfServersWork(String yaml) {
        assertThat(count(workingTransport(file(yaml, redis().uri())), "k").join())
                .containsExactly(1L);
    }

    @Test
    void theReplicaTakesCredentialsThatAreGivenWithTheServer() {
        RedisServer master = redis("user shop on >secret ~* &* +@all");
        RedisServer replica = resources.add(RedisServer.replicaOf(master.port()));
        replica.command("ACL", "SETUSER", "shop", "on", ">secret", "~*", "&*", "+@all");
        var file = file("singleServerConfig: {address: '%s', username: shop, password: secret}", master.uri());

        workingTransport(s -> file.apply(s).replica(replica.uri()));

        Poll.until("the link listens on the replica", () -> hasSubscriber(replica));
        assertThat(replica.command("CLIENT", "LIST", "TYPE", "pubsub")).contains("user=shop");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "transportMode: EPOLL",
                "sslProvider: OPENSSL",
                "credentialsResolver: !<dev.headgate.redis.OwnCredentials> {}"
            })
    void whatNeedsTheApplicationsRedissonStopsStartUpAndSaysSo(String line) {
        var file = file(line + "\nsingleServerConfig: {address: '%s'}", redis().uri());

        assertThatThrownBy(() -> workingTransport(file))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("needs Redisson among the application's dependencies");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private UnaryOperator<RedisSettings.Builder> file(String yaml, Object... values) {
        String path = resources
                .add(new Scratch())
                .write("redisson.yaml", yaml.formatted(values))
                .toString();
        return settings -> settings.redissonConfig(path);
    }
}
