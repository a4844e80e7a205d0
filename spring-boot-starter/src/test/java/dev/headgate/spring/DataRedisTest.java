package dev.headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health;
import dev.headgate.rule.ConfigException;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisSentinel;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.TlsRedis;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;

/** Headgate on the Redis that the application has already described to Spring. */
class DataRedisTest {
    private final ApplicationContextRunner unasked = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(HeadgateAutoConfiguration.class))
            .withPropertyValues("headgate.rules[0].name=api", "headgate.rules[0].limit=1", "headgate.rules[0].per=1h");
    private final ApplicationContextRunner sharing = unasked.withPropertyValues("headgate.redis.namespace=shop");

    @Test
    void springsPropertiesAloneShareNothing() {
        assertThat(settings(with(unasked, "host=cache"))).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host=cache                                                    | redis://cache:6379/0   |     |
            port=7000; database=3; username=ann; password=a$b{c}          | redis://localhost:7000/3 | ann | a$b{c}
            host=::1; ssl.enabled=true                                    | rediss://[::1]:6379/0  |     |
            host=cache; ssl.bundle=own; ssl.enabled=false                 | redis://cache:6379/0   |     |
            url=rediss://ann:p%40s+s:@my_cache:7000/2; host=other         | rediss://my_cache:7000/2 | ann | p@s+s:
            url=redis://%24%7Bsecret%7D@cache; ssl.enabled=true           | rediss://cache:6379    |     | ${secret}
            url=redis://cache:7000; database=3; username=ann; password=pw | redis://cache:7000     |     |
            """)
    void oneServerIsReadAsSpringReadsIt(String given, String master, String username, String password) {
        assertThat(settings(with(sharing, given)))
                .extracting(RedisSettings::master, RedisSettings::username, RedisSettings::password)
                .containsExactly(master, username, password);
    }

    @Test
    void sentinelsComeFirstAndHaveTheirOwnCredentials() {
        RedisSettings redis = settings(with(
                sharing,
                "sentinel.master=main; sentinel.nodes=a:1,b:2; sentinel.username=s; sentinel.password=p, w;"
                        + " cluster.nodes=c:3; host=d; password=pw; database=2; ssl.enabled=true"));

        assertThat(redis.sentinels()).containsExactly("rediss://s:p%2C%20w@a:1/2", "rediss://s:p%2C%20w@b:2/2");
        assertThat(redis.masterName()).isEqualTo("main");
        assertThat(redis.password()).isEqualTo("pw");
    }

    @Test
    void environmentVariablesServeToo() {
        var variables = new SystemEnvironmentPropertySource(
                "own-systemEnvironment",
                Map.of("HEADGATE_REDIS_NAMESPACE", "shop", "SPRING_DATA_REDIS_CLUSTER_NODES", "a:1, b:2"));

        assertThat(settings(unasked.withInitializer(context ->
                                context.getEnvironment().getPropertySources().addFirst(variables)))
                        .cluster())
                .containsExactly("redis://a:1", "redis://b:2");
    }

    @Test
    void aServerOfItsOwnGetsNoneOfSpringsCredentials() {
        var own = sharing.withPropertyValues("headgate.redis.master=redis://own");

        assertThat(settings(with(own, "host=cache; password=pw")))
                .extracting(RedisSettings::master, RedisSettings::password)
                .containsExactly("redis://own:6379", null);
    }

    @Test
    void switchedOffItReadsNoneOfThem() {
        var off = sharing.withPropertyValues("headgate.redis.enabled=${SHARED:false}");

        assertThat(settings(with(off, "url=${SET_IN_PRODUCTION}"))).isNull();
    }

    @Test
    void itCanBeSwitchedOffBesideAFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("own.yaml"), "redis: {master: 'redis://own', namespace: shop}");
        var application = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(HeadgateAutoConfiguration.class))
                .withPropertyValues("headgate.config=" + file);

        assertThat(settings(application)).isNotNull();
        assertThat(settings(application.withPropertyValues("headgate.redis.enabled=false")))
                .isNull();
    }

    @Test
    void itMaySignInAsAnotherUser() {
        var own = sharing.withPropertyValues("headgate.redis.username=limiter", "headgate.redis.password=own");

        assertThat(settings(with(own, "url=redis://ann:pw@cache")))
                .extracting(RedisSettings::master, RedisSettings::username, RedisSettings::password)
                .containsExactly("redis://cache:6379", "limiter", "own");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeout=1s                      | master: is missing
            url=http://:s3cret@cache        | spring.data.redis.url: is not a Redis address
            url=redis://:s3cret ^@cache     | spring.data.redis.url: is not a Redis address
            host=cache; port=99999          | spring.data.redis.host, port and database
            sentinel.nodes=a:1              | masterName
            masterreplica.nodes=a:1; host=b | spring.data.redis.masterreplica.nodes
            """)
    void whatCannotBeUsedStopsStartUp(String given, String message) {
        with(sharing, given)
                .withBean(HeadgateCustomizer.class, () -> builder -> builder.redis(null))
                .run(context -> assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                        .isInstanceOf(ConfigException.class)
                        .hasMessageContaining(message)
                        .hasMessageNotContaining("s3cret"));
    }

    @Test
    void aServiceConnectionReplacesTheProperties() throws ReflectiveOperationException {
        String boot3 = "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails";
        String name = ClassUtils.isPresent(boot3, null)
                ? boot3
                : "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails";
        Object standalone = Class.forName(name + "$Standalone")
                .getMethod("of", String.class, int.class, int.class)
                .invoke(null, "container", 7000, 2);
        Object node = Class.forName(name + "$Node").getConstructors()[0].newInstance("a", 1);
        Object cluster = implement(name + "$Cluster", Map.of("getNodes", List.of(node)));
        var overridden = with(sharing, "host=production; username=ann; password=pw");

        assertThat(settings(withBean(
                        overridden, implement(name, Map.of("getStandalone", standalone, "getPassword", "own")))))
                .extracting(RedisSettings::master, RedisSettings::username, RedisSettings::password)
                .containsExactly("redis://container:7000/2", null, "own");
        assertThat(settings(withBean(overridden, implement(name, Map.of("getCluster", cluster))))
                        .cluster())
                .containsExactly("redis://a:1");
    }

    @Test
    void itSignsInAndKeepsToTheDatabase() {
        try (var redis = RedisServer.withUser("ann", "p@s, s", "~* &* +@all")) {
            String given = "host=127.0.0.1; port=" + redis.port() + "; database=2; username=ann; password=p@s, s";

            connected(
                    with(sharing, given),
                    headgate -> assertThat(redis.command("INFO", "keyspace"))
                            .contains("db2:")
                            .doesNotContain("db0:"));
        }
    }

    @Test
    void itFindsTheMasterThroughSentinels() {
        try (var redis = RedisSentinel.start()) {
            String given = "database=2; sentinel.master=main; sentinel.nodes=" + servers(redis.sentinelUris());

            connected(
                    with(sharing, given),
                    headgate -> assertThat(redis.master().command("INFO", "keyspace"))
                            .contains("db2:"));
        }
    }

    @Test
    void itTrustsWhatAnSslBundleTrusts() {
        try (var redis = TlsRedis.start()) {
            var application = with(sharing, "ssl.bundle=own; url=" + redis.uri().replace("rediss:", "redis:"))
                    .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class))
                    .withPropertyValues(
                            "spring.ssl.bundle.pem.own.truststore.certificate="
                                    + redis.directory().resolve("ca.pem").toUri(),
                            "spring.ssl.bundle.pem.own.options.enabled-protocols=TLSv1.3");

            connected(
                    application,
                    headgate -> assertThat(headgate.settings().redis().tls().protocols())
                            .containsExactly("TLSv1.3"));
        }
    }

    @Test
    void itJoinsACluster() {
        try (var redis = RedisCluster.start()) {
            connected(
                    with(sharing, "cluster.nodes=" + servers(redis.uris())),
                    headgate -> assertThat(headgate.tryAcquire("api").allowed()).isTrue());
        }
    }

    @Test
    void aTestLeavesNothingInRedisAndCannotMoveItsTime() {
        try (var redis = RedisServer.start()) {
            var application = with(sharing, "url=" + redis.uri());
            for (int run = 0; run < 2; run++) {
                var clock = new SkippingClock();
                connected(application.withBean(TestRun.class, clock), headgate -> {
                    var limits = new HeadgateTester(headgate, clock);
                    for (int test = 0; test < 2; test++) {
                        assertThat(headgate.tryAcquire("api").allowed()).isTrue();
                        assertThat(headgate.tryAcquire("api").allowed()).isFalse();
                        limits.reset();
                    }
                    assertThatIllegalStateException()
                            .isThrownBy(() -> limits.advance(Duration.ofHours(1)))
                            .withMessageContaining("headgate.redis.enabled=false");
                });
            }
        }
    }

    @Test
    void aTestCannotMoveAClockThatTheLimiterDoesNotUse() {
        unasked.withBean(TestRun.class, new SkippingClock())
                .withBean(HeadgateCustomizer.class, () -> builder -> builder.clock(new FakeClock()))
                .run(context -> assertThatIllegalStateException()
                        .isThrownBy(() -> context.getBean(HeadgateTester.class).advance(Duration.ofHours(1)))
                        .withMessageContaining("FakeClock"));
    }

    private static ApplicationContextRunner with(ApplicationContextRunner application, String properties) {
        return application.withPropertyValues(
                ("spring.data.redis." + properties.replace("; ", ";spring.data.redis.")).split(";", -1));
    }

    private static ApplicationContextRunner withBean(ApplicationContextRunner application, Object bean) {
        return application.withInitializer(context -> context.getBeanFactory().registerSingleton("given", bean));
    }

    private static Object implement(String name, Map<String, Object> getters) throws ClassNotFoundException {
        Class<?> type = Class.forName(name);
        InvocationHandler handler = (self, method, arguments) -> getters.get(method.getName());
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    /** What the limiter was told, without letting it connect to these made-up servers. */
    private static RedisSettings settings(ApplicationContextRunner application) {
        var told = new AtomicReference<RedisSettings>();
        HeadgateCustomizer intercept = builder -> builder.settings(settings -> {
            told.set(settings.build().redis());
            settings.redis(null);
        });
        application
                .withBean(HeadgateCustomizer.class, () -> intercept)
                .run(context -> assertThat(context).hasNotFailed());
        return told.get();
    }

    private static void connected(ApplicationContextRunner application, Consumer<Headgate> check) {
        application.run(context -> {
            Headgate headgate = context.getBean(Headgate.class);
            await().atMost(Duration.ofMinutes(1)).until(() -> headgate.health().state() == Health.State.CONNECTED);
            check.accept(headgate);
        });
    }

    private static String servers(List<String> uris) {
        return uris.stream().map(uri -> uri.replace("redis://", "")).collect(Collectors.joining(","));
    }
}
