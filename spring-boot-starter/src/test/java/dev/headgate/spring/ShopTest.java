package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headgate.Headgate;
import dev.headgate.live.Signature;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The starter on a real Tomcat, with Spring Security and the Actuator. */
class ShopTest {
    private static final String FROM = "X-Forwarded-For";
    private static final String AUTH = "Authorization";
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void start(@TempDir Path history) {
        shop = SpringApplication.run(Shop.class, "--spring.config.name=shop", "--headgate.history=" + history);
    }

    @AfterAll
    static void stop() {
        shop.close();
    }

    @Test
    void aRejectionIsTheSameAsFromTheOtherAdapters() {
        assertThat(get("/items/1").headers().firstValue("RateLimit-Policy")).hasValue("\"item\";q=1;w=3600");

        HttpResponse<String> rejected = get("/items/1");

        assertThat(rejected.statusCode()).isEqualTo(429);
        assertThat(rejected.headers().firstValue("Retry-After")).isPresent();
        assertThat(rejected.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(rejected.body()).contains("\"violated-policies\":[\"item\"]");
        assertThat(statuses("/items/2", "/items/%32")).containsExactly(200, 429);
    }

    @Test
    void aControllerSettlesItsCostAtTheEndOfAStream() {
        assertThat(statuses("/completion", "/completion", "/completion", "/completion"))
                .containsExactly(200, 200, 200, 429);
    }

    @Test
    void pathRulesAndAnnotationsAreChargedTogetherOnceOrNotAtAll() {
        assertThat(Stream.of("ann", "ann", "ann", "ann", "bob", "cat", "dan")
                        .map(user -> status("/orders/mine", AUTH, basic(user + ":secret"), "X-Tenant", "acme")))
                .containsExactly(200, 429, 429, 429, 200, 200, 429);
        assertThat(shop.getBean(Headgate.class).quota("user", "dan").remaining())
                .isEqualTo(1);
    }

    @Test
    void aPerAddressAnnotationStopsGuessesBeforeThePasswordIsChecked() {
        assertThat(Stream.of("secret", "secret", "secret", "a", "b")
                        .map(password -> status("/vault", AUTH, basic("eve:" + password), FROM, "192.0.2.1")))
                .containsExactly(200, 200, 200, 401, 401);
        int checks = shop.getBean(Shop.class).passwordChecks.get();

        assertThat(status("/vault", AUTH, basic("eve:secret"), FROM, "192.0.2.1"))
                .isEqualTo(429);
        assertThat(shop.getBean(Shop.class).passwordChecks).hasValue(checks);
        assertThat(status("/vault", AUTH, basic("eve:secret"), FROM, "192.0.2.2"))
                .isEqualTo(200);
    }

    @Test
    void aRejectionAheadOfSecurityHasTheCorsHeadersOfSecurityOrOfTheController() {
        assertThat(statuses("/door", "/widget")).containsExactly(401, 200);

        for (String path : List.of("/door", "/widget")) {
            HttpResponse<String> rejected = get(path, "Origin", Shop.ORIGIN);
            assertThat(rejected.statusCode()).isEqualTo(429);
            assertThat(rejected.headers().allValues("Access-Control-Allow-Origin"))
                    .containsExactly(Shop.ORIGIN);
            assertThat(get(path, "Origin", "https://other.example").headers().allValues("Access-Control-Allow-Origin"))
                    .isEmpty();
        }
    }

    @Test
    void aBlockedRangeIsRefusedAheadOfSecurityOnEveryPath() {
        shop.getBean(Headgate.class)
                .operations()
                .governance()
                .blockRanges(new Signature("ops", "a test"), List.of("203.0.113.0/24"), Duration.ofHours(1));

        for (String path : List.of("/vault", "/widget", "/nothing-here")) {
            HttpResponse<String> refused = get(path, FROM, "203.0.113.7");
            assertThat(refused.statusCode()).isEqualTo(429);
            assertThat(refused.body()).contains("blocked-range");
        }
        assertThat(get("/door", FROM, "203.0.113.7", "Origin", Shop.ORIGIN)
                        .headers()
                        .allValues("Access-Control-Allow-Origin"))
                .containsExactly(Shop.ORIGIN);
    }

    @Test
    void aPreflightIsFree() {
        String[] headers = {FROM, "192.0.2.3", "Origin", Shop.ORIGIN, "Access-Control-Request-Method", "GET"};

        assertThat(Stream.of("OPTIONS", "OPTIONS", "GET", "GET")
                        .map(method -> send(method, "/door", headers).join().statusCode()))
                .containsExactly(200, 200, 401, 429);
    }

    @Test
    void annotationsHoldOnAnInterfaceAndOnTheClassBehindItsProxy() {
        assertThat(statuses("/catalogue/list", "/catalogue/list", "/catalogue/search", "/catalogue/search"))
                .containsExactly(200, 429, 200, 429);
    }

    @Test
    void theMethodsOfAProxiedClassShareItsRule() {
        assertThat(statuses("/basket/a", "/basket/b", "/basket/a")).containsExactly(200, 200, 429);
    }

    @Test
    void aForwardMeetsTheRulesOfItsTarget() {
        assertThat(statuses("/alias", "/alias")).containsExactly(200, 429);
    }

    @Test
    void aPathWithoutAControllerIsLimitedAndItsErrorPageIsNot() {
        assertThat(statuses("/nowhere/a", "/nowhere/b")).containsExactly(404, 429);
    }

    @Test
    void aPathRuleByEndpointTellsControllerMethodsApart() {
        assertThat(statuses("/each/a", "/each/b", "/each/a")).containsExactly(200, 200, 429);
    }

    @Test
    void anotherServletIsLimitedByItsAuthenticatedUser() {
        assertThat(Stream.of("ann", "bob", "ann").map(user -> status("/legacy", AUTH, basic(user + ":secret"))))
                .containsExactly(200, 200, 429);
    }

    @Test
    void aCustomizerBeanSuppliesDimensionsAndFallbacks() {
        assertThat(Stream.of("red", "red", "blue")
                        .map(colour -> get("/paint?colour=" + colour).body()))
                .containsExactly("fresh", "stale", "fresh");
    }

    @Test
    void thePropertiesOverrideAnAnnotationAndTheActuatorCountsItsDecisions() {
        assertThat(statuses("/raised", "/raised", "/raised")).containsExactly(200, 200, 429);

        assertThat(get("/actuator/metrics/headgate.decisions?tag=rule:raised&tag=outcome:allowed")
                        .body())
                .contains("\"value\":2.0");
    }

    @Test
    void theActuatorShowsTheNodesHealth() {
        assertThat(get("/actuator/health/headgate").body()).contains("\"UP\"", "\"state\":\"alone\"");
    }

    @Test
    void aPermitIsHeldUntilAsyncWorkEnds() throws InterruptedException {
        var slow = send("GET", "/export");
        var work = shop.getBean(Shop.Counter.class).exports.poll(60, SECONDS);
        assertThat(status("/export")).isEqualTo(429);

        work.setResult("done");

        assertThat(slow.join().body()).isEqualTo("done");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> shop.getBean(Headgate.class).quota("export").remaining() == 1);
    }

    @Test
    void asyncFailuresCloseAnAdaptiveRuleAndHoldNoPermit() {
        assertThat(Stream.generate(() -> get("/stock"))
                        .limit(500)
                        .filter(answer -> answer.statusCode() == 503)
                        .findFirst())
                .hasValueSatisfying(refusal ->
                        assertThat(refusal.headers().firstValue("Retry-After")).hasValue("1"));

        assertThat(get("/actuator/metrics/headgate.priority.decisions?tag=priority:low&tag=outcome:rejected")
                        .body())
                .contains("\"value\":1.0");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> get("/actuator/metrics/headgate.adaptive.inflight")
                        .body()
                        .contains("\"value\":0.0"));
    }

    @Test
    void springdocShowsWhatEachOperationCanAnswer() {
        JsonObject paths = documentedPaths("");

        JsonObject limited = responses(paths, "/items/{id}");
        assertThat(names(limited)).containsExactly("200", "429");
        assertThat(names(at(limited, "200", "headers"))).containsOnly("RateLimit", "RateLimit-Policy");
        assertThat(names(at(limited, "429", "headers"))).containsOnly("Retry-After", "RateLimit", "RateLimit-Policy");
        assertThat(at(limited, "429", "headers", "Retry-After", "schema")
                        .get("type")
                        .getAsString())
                .isEqualTo("integer");
        get("/items/described");
        JsonObject sent = json("/items/described");
        assertThat(names(at(limited, "429", "content", "application/problem+json", "schema", "properties")))
                .contains("violated-policies")
                .containsAll(names(sent));
        assertThat(names(responses(paths, "/catalogue/search"))).containsExactly("200", "429");
        assertThat(names(responses(paths, "/report"))).containsExactly("200", "503");
        assertThat(responses(paths, "/watched")).isEqualTo(responses(paths, "/each/b"));
        assertThat(names(responses(paths, "/each/b"))).containsExactly("200");
        assertThat(names(responses(documentedPaths("/baskets"), "/basket/a"))).containsExactly("200", "429");
    }

    @Test
    void springdocKeepsWhatTheApplicationDocumented() {
        JsonObject own = responses(documentedPaths(""), "/documented").getAsJsonObject("429");

        assertThat(own.toString()).contains("Slow down", "Ours").doesNotContain("problem+json");
        assertThat(names(at(own, "headers"))).containsOnly("retry-after", "RateLimit", "RateLimit-Policy");
    }

    private static JsonObject documentedPaths(String group) {
        return at(json("/v3/api-docs" + group), "paths");
    }

    // Not Jackson, of which each Boot has another.
    private static JsonObject json(String path) {
        return JsonParser.parseString(get(path).body()).getAsJsonObject();
    }

    private static JsonObject at(JsonObject object, String... members) {
        for (String member : members) {
            object = object.getAsJsonObject(member);
        }
        return object;
    }

    private static JsonObject responses(JsonObject paths, String path) {
        return at(paths, path, "get", "responses");
    }

    private static List<String> names(JsonObject object) {
        return List.copyOf(object.keySet());
    }

    private static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    private static List<Integer> statuses(String... paths) {
        return Stream.of(paths).map(path -> status(path)).toList();
    }

    private static int status(String path, String... headers) {
        return get(path, headers).statusCode();
    }

    private static HttpResponse<String> get(String path, String... headers) {
        return send("GET", path, headers).join();
    }

    private static CompletableFuture<HttpResponse<String>> send(String method, String path, String... headers) {
        String port = shop.getEnvironment().getProperty("local.server.port");
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.noBody());
        for (int i = 0; i < headers.length; i += 2) {
            request.header(headers[i], headers[i + 1]);
        }
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
