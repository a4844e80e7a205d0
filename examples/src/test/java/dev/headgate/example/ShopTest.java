package dev.headgate.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.testbed.Poll;
import dev.headgate.time.FakeClock;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShopTest {
    private static final FakeClock CLOCK = new FakeClock();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static Shop shop;

    @BeforeAll
    static void open(@TempDir Path history) throws Exception {
        shop = Shop.start(
                0, Headgate.builder().clock(CLOCK).settings(settings -> settings.history(history)), Access.none());
    }

    @AfterAll
    static void close() throws Exception {
        shop.stop();
    }

    @BeforeEach
    void letEveryWindowPass() {
        CLOCK.advance(Duration.ofHours(1));
    }

    @Test
    void anOrderIsChargedToSiteEndpointAddressTenantAndUser() {
        HttpResponse<String> response = send(as("alice", "/api/orders"));

        assertThat(response.body()).contains("\"customer\":\"alice\"");
        assertThat(header(response, "RateLimit-Policy"))
                .contains("\"site\"", "\"endpoint\"", "\"address\"", "\"tenant\"", "\"shop-user\"");
        assertThat(header(response, "RateLimit")).isEqualTo("\"shop-user\";r=19;t=60");
    }

    @Test
    void aFloodingUserLeavesTheRestOfTheTenantsQuotaToColleagues() {
        assertThat(admitted(as("alice", "/api/orders"), 40)).isEqualTo(20);
        assertThat(admitted(as("bob", "/api/orders"), 20)).isEqualTo(10);
    }

    @Test
    void aPaidPlanRaisesTheTenantsLimitAndCannotBeClaimedByHeader() {
        assertThat(header(send(as("carol", "/api/orders")), "RateLimit-Policy")).contains("\"tenant\";q=300;");
        assertThat(header(send(as("alice", "/api/orders").header("X-Plan", "pro")), "RateLimit-Policy"))
                .contains("\"tenant\";q=30;");
    }

    @Test
    void aCustomerSeesWhatTheCompanyHasLeftOfTheMonth() {
        CLOCK.advance(Duration.ofDays(32));
        assertThat(admitted(as("alice", "/api/orders"), 3)).isEqualTo(3);

        assertThat(send(as("bob", "/api/usage")).body()).contains("\"limit\":1000", "\"remaining\":997");
        assertThat(send(as("carol", "/api/usage")).body()).contains("\"remaining\":100000");
        assertThat(send(request("/api/usage")).statusCode()).isEqualTo(401);
    }

    @Test
    void aStrangerCannotSpendATenantsQuota() {
        HttpRequest.Builder stranger = request("/api/orders").header("X-Tenant", "acme");

        assertThat(admitted(stranger, 35)).isZero();
        assertThat(send(as("alice", "/api/orders")).statusCode()).isEqualTo(200);
    }

    @Test
    void ofTwentyParallelBadLoginsFiveAreTriedAndTheAccountIsLocked() {
        assertThat(inParallel(login("alice", "guess"), 20))
                .containsOnly(401, 429)
                .filteredOn(status -> status == 401)
                .hasSize(5);
        Poll.until("the lock holds", () -> Long.parseLong(header(send(login("alice", "guess")), "Retry-After")) > 60);
        CLOCK.advance(Duration.ofMinutes(2));
        assertThat(send(login("ALICE%20", "secret")).statusCode()).isEqualTo(429);

        CLOCK.advance(Duration.ofMinutes(15));
        assertThat(admitted(login("alice", "secret"), 10)).isEqualTo(10);
    }

    @Test
    void aUserRunsOneExportAtATime() {
        HttpRequest.Builder export = as("alice", "/api/exports/orders.csv");

        Poll.until("two exports overlap", () -> inParallel(export, 4).containsAll(List.of(200, 429)));
        Poll.until("the permit is back", () -> send(export).body().contains("20000,hose"));
    }

    @Test
    void aLoginThatIsNoFormIsTheClientsMistake() {
        HttpRequest.Builder json = login("alice", "secret").setHeader("Content-Type", "application/json");

        assertThat(send(json).statusCode()).isEqualTo(415);
    }

    @Test
    void thePaymentProviderGetsThreeCallsASecond() {
        HttpRequest.Builder order = form(as("alice", "/api/orders"), "product=hose");

        assertThat(inParallel(order, 4)).containsExactlyInAnyOrder(201, 201, 201, 503);
        CLOCK.advance(Duration.ofSeconds(1));
        assertThat(send(order).statusCode()).isEqualTo(201);
    }

    @Test
    void tooManySearchesGetTheBestsellers() {
        HttpRequest.Builder search = request("/api/products/search?q=hose");

        assertThat(IntStream.range(0, 5).mapToObj(i -> send(search).body())).allMatch(body -> body.contains("hose"));
        assertThat(send(search).body()).contains("spade");
    }

    @Test
    void echoIsLimitedAndItsDecisionsShowInTheMetrics() {
        HttpRequest.Builder echo = request("/echo/a").method("PATCH", HttpRequest.BodyPublishers.ofString("hello"));

        assertThat(send(echo).body()).isEqualTo("hello");
        assertThat(admitted(echo, 11)).isEqualTo(9);
        assertThat(send(request("/metrics")).body().lines().filter(line -> line.contains("rule=\"echo\"")))
                .anyMatch(line -> line.contains("allowed") && line.endsWith(" 10.0"))
                .anyMatch(line -> line.contains("rejected") && line.endsWith(" 2.0"));
    }

    @Test
    void itStartsOnAFileWithNoDimensionsAndNeverLimitsHealth() throws Exception {
        String file = "rules: [{ name: all, paths: [/*], limit: 0, per: 1m }]";
        Shop other = Shop.start(0, Headgate.builder().configText(file), Access.none());
        try {
            assertThat(List.of("/health", "/metrics", "/echo/a", "/api/products"))
                    .map(path -> send(HttpRequest.newBuilder(URI.create(other.address() + path)))
                            .statusCode())
                    .containsExactly(200, 200, 429, 429);
        } finally {
            other.stop();
        }
    }

    private static HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(shop.address() + path));
    }

    private static HttpRequest.Builder as(String user, String path) {
        String credentials = Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
        return request(path).header("Authorization", "Basic " + credentials);
    }

    private static HttpRequest.Builder login(String name, String password) {
        return form(request("/api/login/" + name), "password=" + password);
    }

    private static HttpRequest.Builder form(HttpRequest.Builder request, String fields) {
        return request.header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(fields));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return start(request).join();
    }

    private static CompletableFuture<HttpResponse<String>> start(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static List<Integer> inParallel(HttpRequest.Builder request, int times) {
        return IntStream.range(0, times).mapToObj(i -> start(request)).toList().stream()
                .map(response -> response.join().statusCode())
                .toList();
    }

    private static long admitted(HttpRequest.Builder request, int times) {
        return IntStream.range(0, times)
                .filter(i -> send(request).statusCode() == 200)
                .count();
    }

    private static String header(HttpResponse<?> response, String name) {
        return response.headers().firstValue(name).orElseThrow();
    }
}
