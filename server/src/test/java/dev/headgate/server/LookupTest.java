package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.server.service.RemoteLookup;
import dev.headgate.server.service.Service;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server before a billing service, which answers by its path and the key. */
class LookupTest {
    private final Map<String, String> answers =
            new ConcurrentHashMap<>(Map.of("/limit zoë/../x", "500\n", "/day zoë/../x", "15", "/limit odd", "<html>"));

    @TempDir
    Path directory;

    private HttpServer billing;
    private Service service;
    private Path config;

    @BeforeEach
    void start() throws IOException {
        billing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        billing.createContext("/", exchange -> {
            String key = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            String answer = answers.get(exchange.getRequestURI() + " " + key);
            boolean known = "Bearer s3cret".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            int status = !known ? 401 : key.equals("lost") ? 404 : answer == null ? 204 : 200;
            exchange.sendResponseHeaders(status, status == 200 ? answer.length() : -1);
            if (status == 200) {
                exchange.getResponseBody().write(answer.getBytes(UTF_8));
            }
            exchange.close();
        });
        billing.start();
        config = Files.writeString(directory.resolve("headgate.yaml"), """
                rules:
                  - {name: plan, limit: 5, calendar: month, zone: Asia/Tokyo, anchor: day, limitFrom: limit, by: [user]}
                  - {name: other, limit: 5, per: 1m, by: [user]}
                """);
        URI url = URI.create("http://127.0.0.1:" + billing.getAddress().getPort());
        Headgate.Builder builder =
                Headgate.builder().config(config).clock(new FakeClock(Instant.parse("2027-01-09T15:00:00Z")));
        RemoteLookup.register(builder, Map.of("limit", url.resolve("/limit"), "day", url.resolve("/day")), "s3cret");
        Files.writeString(directory.resolve("token"), "an-editors-secret");
        service = Servers.start(builder, null, Access.none().token("ada", Role.EDITOR, "an-editors-secret"));
    }

    @AfterEach
    void stop() {
        service.close();
        billing.stop(0);
    }

    @Test
    void aKeyHasTheLimitAndTheBillingDayThatTheServiceGives() {
        assertThat(acquire("zoë/../x").json().get("limit").asInt()).isEqualTo(500);
        assertThat(acquire("zoë/../x").json().get("resetMillis").asLong())
                .isEqualTo(Duration.ofDays(5).toMillis());
        assertThat(acquire("nobody").json().get("limit").asInt()).isEqualTo(5);
        assertThat(acquire("nobody").json().get("resetMillis").asLong())
                .isEqualTo(Duration.ofDays(22).toMillis());
    }

    @Test
    void aWrongPageIsNoAnswer() {
        assertThat(acquire("lost").status()).isEqualTo(503);
        assertThat(acquire("odd").status()).isEqualTo(503);
    }

    @Test
    void theCommandLineInvalidatesOneKeyOrAll() {
        acquire("ann");
        acquire("bob");
        answers.putAll(Map.of("/limit ann", "70", "/limit bob", "80"));

        assertThat(invalidate("plan", "ann").out()).contains("one key of plan");
        assertThat(acquire("ann").json().get("remaining").asInt()).isEqualTo(68);
        assertThat(acquire("bob").json().get("limit").asInt()).isEqualTo(5);

        assertThat(invalidate("plan").out()).contains("all keys of plan");
        assertThat(acquire("bob").json().get("limit").asInt()).isEqualTo(80);

        answers.put("/limit ann", "many");
        assertThat(invalidate("plan", "ann").err()).contains("'limit' failed");
        assertThat(invalidate("other", "ann").err()).contains("neither limitFrom nor anchor");
    }

    @Test
    void validateNamesTheFunctionsAndServeDoesNotStartWithoutThem() {
        Run validated = Run.of("validate", config);

        assertThat(validated.out())
                .contains("5 per calendar month by user, zone Asia/Tokyo, anchor day, limitFrom limit");
        assertThat(validated.err()).contains("--lookup day=URL", "--lookup limit=URL");
        assertThat(Run.of("serve", "--port=0", "--config", config).err()).contains("line 2", "limitFrom", "--lookup");
        assertThat(Run.of("serve", "--port=0", "--config", config, "--lookup=day=billing")
                        .err())
                .contains("--lookup day: needs an http or https URL");
    }

    @Test
    void explainNamesTheCalendarAndTheFunctionsWithNoUrlForThem() throws IOException {
        Files.writeString(config, Files.readString(config).replace("name: plan,", "name: plan, paths: [/v1/*],"));

        assertThat(Run.of("explain", "GET", "/v1/search", "--user=ann", "--config", config)
                        .out())
                .contains("5 per calendar month by user, zone Asia/Tokyo, anchor day, limitFrom limit");
    }

    private Wire.Answer acquire(String key) {
        return Wire.post(service.port(), "/v1/acquire", "{'rule': 'plan', 'key': '" + key + "'}");
    }

    private Run invalidate(String... ruleAndKey) {
        String url = "--url=http://127.0.0.1:" + service.port();
        String token = "--token-file=" + directory.resolve("token");
        return ruleAndKey.length == 1
                ? Run.of("invalidate", url, token, ruleAndKey[0])
                : Run.of("invalidate", url, token, ruleAndKey[0], ruleAndKey[1]);
    }
}
