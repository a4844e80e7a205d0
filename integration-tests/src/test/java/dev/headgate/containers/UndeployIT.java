package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Samples;
import dev.headgate.containers.app.Witness;
import dev.headgate.containers.app.Work;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.io.File;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;

/** Here Headgate and its libraries are in WEB-INF/lib, as they are in production. */
@ArquillianTest
class UndeployIT {
    private static final String CORE = "headgate-(annotations|core|servlet)|micrometer|HdrHistogram";
    private static final String REDIS = "|headgate-redis";
    private static final String RULES = """
            trustedProxies: [127.0.0.1]
            rules:
              - { name: address, paths: [/*], limit: 100, per: 1h, by: [ip] }
              - { name: permits, paths: [/*], limit: 50, algorithm: concurrency, by: [api-key], queue: 1s }
            """;

    @Test
    void fiveDeploysLeaveNoThreadAndNoClassLoader() {
        deployFiveTimes(war("alone", RULES, CORE), () -> {});
    }

    @Test
    void norDoTheyWithRedis() {
        try (RedisServer redis = RedisServer.start()) {
            String yaml = RULES + "redis: { master: '" + redis.uri() + "', namespace: undeploy }";

            deployFiveTimes(
                    war("shared", yaml, CORE + REDIS),
                    () -> Poll.until(
                            "it connects",
                            () -> !redis.info("connected_clients").equals("1")));

            Poll.until(
                    "no connection is left",
                    () -> redis.info("connected_clients").equals("1"));
        }
    }

    @Test
    void theJaxRsAdapterAloneStopsItsLimiter() {
        WebArchive war = new War("stopping")
                .yaml(RULES)
                .classes(Samples.class)
                .rest(Samples.Hello.class, true)
                .build();
        EmbeddedContainer.running().deploy(war);
        assertThat(get("/stopping/api/hello").status()).isEqualTo(200);
        assertThat(leftThreads()).isNotEmpty();

        EmbeddedContainer.running().undeploy(war);

        Poll.until("no thread is left", () -> leftThreads().isEmpty());
    }

    private static void deployFiveTimes(WebArchive war, Runnable whileDeployed) {
        Rig.LOADERS.clear();
        for (int i = 0; i < 5; i++) {
            EmbeddedContainer.running().deploy(war);
            String path = "/" + war.getName().replace(".war", "") + "/work/a";
            assertThat(get(path)
                            .from("203.0.113.1")
                            .with("X-API-Key", "k")
                            .send()
                            .header("RateLimit-Policy"))
                    .contains("address", "permits");
            whileDeployed.run();
            EmbeddedContainer.running().undeploy(war);
        }

        assertThat(Rig.LOADERS).hasSize(5);
        Poll.until("no thread is left", () -> leftThreads().isEmpty());
        Poll.until("the class loaders are collected", () -> {
            System.gc();
            return Rig.LOADERS.stream().map(WeakReference::get).allMatch(loader -> loader == null);
        });
    }

    private static List<Thread> leftThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(?i).*(headgate|redisson).*")
                        || Rig.LOADERS.stream()
                                .map(WeakReference::get)
                                .anyMatch(loader -> loader != null && loader.equals(thread.getContextClassLoader())))
                .toList();
    }

    private static WebArchive war(String name, String yaml, String libraries) {
        Pattern wanted = Pattern.compile("(" + libraries + ").*\\.jar");
        File[] jars = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(File::new)
                .filter(file -> wanted.matcher(file.getName()).matches())
                .toArray(File[]::new);
        return new War(name)
                .yaml(yaml)
                .listener(Witness.class)
                .limitFilter("/*")
                .servlet(Work.class, "/work/*")
                .build()
                .addAsLibraries(jars);
    }
}
