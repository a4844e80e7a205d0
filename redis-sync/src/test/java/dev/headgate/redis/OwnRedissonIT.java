package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.rule.ConfigException;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Scratch;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/** The packaged jar beside an application's Redisson. It runs with 3.52 and with 4.8, so it uses what both have. */
@Execution(CONCURRENT)
@SuppressWarnings("deprecation")
class OwnRedissonIT extends LinkFixture {
    @BeforeAll
    static void theClassPathHasTheVersionThatTheBuildAskedFor() {
        assertThat(Redisson.class.getProtectionDomain().getCodeSource().getLocation())
                .asString()
                .endsWith("redisson-" + System.getProperty("redisson") + ".jar");
    }

    @Test
    void theBundledRedissonConnectsBesideTheApplications() {
        RedisServer redis = redis();
        RedissonClient client = applicationsClient(redis.uri());

        count(workingTransport(s -> s.master(redis.uri())), "app:k").join();

        assertThat(client.getAtomicLong("k").get()).isEqualTo(1);
    }

    @Test
    void theApplicationsConfigIsUsedAndLeftAsItWas() {
        var config = new Config();
        config.useSingleServer().setAddress(redis().uri()).setRetryAttempts(7);

        workingTransport(s -> s.client(config));

        assertThat(config.useSingleServer().getRetryAttempts()).isEqualTo(7);
    }

    @Test
    void aConfigTakesTheSettingsCredentials() {
        var config = new Config();
        config.useSingleServer().setAddress(guardedRedis().uri());

        Transport link = workingTransport(s -> s.client(config).username("shop").password("secret"));

        assertThat(count(link, "k").join()).containsExactly(1L);
    }

    @Test
    void theReplicaTakesTheCredentialsOfTheMastersConfig() {
        RedisServer master = redis("user shop on >secret ~* &* +@all");
        RedisServer replica = resources.add(RedisServer.replicaOf(master.port()));
        replica.command("ACL", "SETUSER", "shop", "on", ">secret", "~*", "&*", "+@all");
        var config = new Config();
        config.useSingleServer().setAddress(master.uri()).setUsername("shop").setPassword("secret");

        workingTransport(s -> s.client(config).replica(replica.uri()));

        Poll.until("the link listens on the replica", () -> hasSubscriber(replica));
        assertThat(replica.command("CLIENT", "LIST", "TYPE", "pubsub")).contains("user=shop");
    }

    @Test
    void aFileCanNameAClassOfTheApplication() {
        Path file = resources.add(new Scratch()).write("redisson.yaml", """
                singleServerConfig:
                  address: "%s"
                  credentialsResolver: !<%s> {}
                """.formatted(
                        guardedRedis().uri(), OwnCredentials.class.getName()));

        assertThat(count(workingTransport(s -> s.redissonConfig(file.toString())), "k")
                        .join())
                .containsExactly(1L);
    }

    @Test
    void somethingElseAsAClientStopsStartUp() {
        assertThatThrownBy(() -> workingTransport(s -> s.client("redis://127.0.0.1")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("but got a java.lang.String");
    }

    @Test
    void theApplicationsClientNeverRepeatsACallAndOutlivesTheLink() {
        RedisServer redis = redis();
        RedissonClient client = applicationsClient(redis.uri());
        Transport link = workingTransport(s -> s.client(client));
        count(link, "k").join();

        redis.freeze();
        assertThat(succeeds(count(link, "k"))).isFalse();
        redis.thaw();
        awaitNotice(link);
        link.close();

        Poll.until("the link has unsubscribed", () -> !hasSubscriber(redis));
        assertThat(client.getAtomicLong("k").get()).isEqualTo(2);
    }

    @Test
    void theLinkLeavesAnApplicationsClientThatStaysWithADemotedMaster() {
        RedisServer old = redis();
        RedisServer successor = redis();
        DelayProxy service = resources.add(DelayProxy.start(old.port(), Duration.ZERO));
        RedissonClient client = applicationsClient(service.uri());
        Transport link = workingTransport(s -> s.client(client));

        service.retarget(successor.port());
        old.command("REPLICAOF", "127.0.0.1", "" + successor.port());

        Poll.until("writes work again", () -> succeeds(count(link, "k")));
        assertThat(successor.command("EXISTS", "app:k")).isEqualTo("1");
        awaitNotice(link);
        assertThat(client.isShuttingDown()).isFalse();
    }

    private RedisServer guardedRedis() {
        return resources.add(RedisServer.withUser("shop", "secret", "~* &* +@all"));
    }

    private RedissonClient applicationsClient(String uri) {
        var config = new Config().setNettyThreads(2).setLazyInitialization(true);
        prefixNames(config.useSingleServer().setAddress(uri).setTimeout(500).setConnectionMinimumIdleSize(4));
        RedissonClient client = Redisson.create(config);
        resources.add(client::shutdown);
        return client;
    }

    /** The two versions have NameMapper in different packages. */
    private static void prefixNames(Object server) {
        Method setter = Stream.of(server.getClass().getMethods())
                .filter(method -> method.getName().equals("setNameMapper"))
                .findFirst()
                .orElseThrow();
        Object mapper = Proxy.newProxyInstance(
                Config.class.getClassLoader(),
                setter.getParameterTypes(),
                (self, method, name) ->
                        method.getName().equals("map") ? "app:" + name[0] : ((String) name[0]).substring(4));
        try {
            setter.invoke(server, mapper);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
