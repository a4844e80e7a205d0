package com.example;

import static java.io.File.pathSeparator;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Starts the shop twice: on its own jars, and with all that Maven adds for the starter and redis-sync. */
class WithAndWithoutIT {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path logs;

    @ParameterizedTest
    @CsvSource({
        "false,       , ConcurrentMapCacheManager of java.util.concurrent.",
        "true,        , JCacheCacheManager of org.ehcache.",
        "true,  jcache, JCacheCacheManager of org.ehcache."
    })
    void headgateChangesNothingElse(boolean ehcache, String cacheType, String cache) throws Exception {
        List<String> own = classPath("application");
        own.add("target/classes");
        List<String> all = split(System.getProperty("java.class.path"));
        if (ehcache) {
            own.addAll(classPath("ehcache"));
        } else {
            all.removeAll(classPath("ehcache"));
        }
        List<String> settings = new ArrayList<>(List.of("--spring.cache.cache-names=orders"));
        if (cacheType != null) {
            settings.add("--spring.cache.type=" + cacheType);
        }

        try (var redis = RedisServer.start();
                var without = new Running(own, settings, redis);
                var with = new Running(all, settings, redis)) {
            Map<String, String> before = without.behaviour();
            assertThat(before.get("json")).isEqualTo("200 {\"name\":\"Zoë\",\"since\":\"2020-02-29\",\"note\":null}");
            assertThat(before.get("validation")).isEqualTo("200 saved");
            assertThat(before.get("cache")).startsWith("200 " + cache);
            assertThat(before.get("beans")).contains("cacheManager");
            assertThat(List.of(without.get("/limited"), without.get("/limited")))
                    .allMatch(answer -> answer.startsWith("404"));

            Map<String, String> after = with.behaviour();

            assertSoftly(each -> before.forEach(
                    (what, answer) -> each.assertThat(after.get(what).lines())
                            .as(what)
                            .containsExactlyElementsOf(answer.lines().toList())));
            Poll.until(
                    "Headgate has joined",
                    () -> !redis.command("KEYS", "*shop*").isEmpty());
            assertThat(with.get("/limited")).startsWith("404");
            assertThat(with.get("/limited")).startsWith("429");
        }
    }

    private static List<String> classPath(String name) throws IOException {
        return split(Files.readString(Path.of("target", name + ".classpath")));
    }

    private static List<String> split(String classPath) {
        return new ArrayList<>(List.of(classPath.split(pathSeparator, 0)));
    }

    private final class Running implements AutoCloseable {
        private final int port = Ports.free();
        private final Child process;

        Running(List<String> classPath, List<String> settings, RedisServer redis) {
            var command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-cp",
                    String.join(pathSeparator, classPath),
                    Shop.class.getName(),
                    "--server.address=" + Ports.LOOPBACK,
                    "--server.port=" + port,
                    "--headgate.redis.master=" + redis.uri(),
                    "--headgate.redis.namespace=shop",
                    "--headgate.rules[0].name=limited",
                    "--headgate.rules[0].paths=/limited",
                    "--headgate.rules[0].limit=1",
                    "--headgate.rules[0].per=1h"));
            command.addAll(settings);
            process = new Child(command, logs.resolve(port + ".log"));
        }

        Map<String, String> behaviour() throws IOException, InterruptedException {
            Poll.until(
                    "the shop has started",
                    () -> !process.isAlive() || process.output().contains("Started Shop"));
            assertThat(process.output()).contains("Started Shop");
            String invalid = send(request("/validation")
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"name\":\"\"}")));
            return Map.of("json", get("/json"), "validation", invalid, "cache", get("/cache"), "beans", get("/beans"));
        }

        String get(String path) throws IOException, InterruptedException {
            return send(request(path));
        }

        private HttpRequest.Builder request(String path) {
            return HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + path));
        }

        private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
            HttpResponse<String> response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return response.statusCode() + " " + response.body();
        }

        @Override
        public void close() {
            process.close();
        }
    }
}
