package dev.headgate.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.decision.Quota;
import dev.headgate.fleet.KeyUsage;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Recipes;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.crypto.Mac;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** All of docs/recipes.md at once under Spring Security, where the login form needs no {@code failureWhen}. */
class RecipesTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final AtomicInteger NETWORKS = new AtomicInteger();

    private static ConfigurableApplicationContext context;
    private static Club club;

    private final int network = NETWORKS.incrementAndGet();
    private final String user = "user" + network;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        String recipes = Recipes.yaml(
                        "A login form",
                        "A JSON login",
                        "A public API with plans",
                        "A monthly plan",
                        "A token budget",
                        "A refund",
                        "A site with anonymous and signed-in limits")
                .replaceAll(".*failureWhen.*location.*\n", "");
        Path file = Files.writeString(folder.resolve("headgate.yaml"), recipes + """
                  - {name: host, paths: [/assets/logo], when: {hosts: [localhost]}, limit: 2, per: 1h}
                trustedProxies: [127.0.0.1]
                """);
        context = SpringApplication.run(
                Club.class,
                "--headgate.config=" + file,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--server.shutdown=immediate",
                "--server.http2.enabled=true",
                "--spring.main.banner-mode=off",
                "--logging.level.org.springframework.security=off",
                "--logging.level[dev.headgate.spring.Club$JsonLogin]=off");
        club = context.getBean(Club.class);
    }

    @AfterAll
    static void stop() {
        context.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void wrongPasswordsThatAreRedirectedCountAndTheSixthIsNotChecked(String path) {
        assertThat(outcomes(login(path, "guess"), 5)).containsOnly("/login?error");

        assertThat(outcomes(login(path, "right"), 1)).containsOnly("429");
        assertThat(checks()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void ofTwentyWrongPasswordsAtOnceFiveAreChecked(String path) {
        assertThat(atOnce(login(path, "guess"), 20, 5)).containsOnly("/login?error", "429");
        assertThat(checks()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void sixCorrectLoginsAtOnceEarnNoBan(String path) {
        assertThat(atOnce(login(path, "right"), 6, 5)).containsOnly("/");
        assertThat(outcomes(login(path, "right"), 1)).containsOnly("/");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void aDoubleClickAfterFourMistakesGetsInAndWipesThem(String path) {
        assertThat(outcomes(login(path, "guess"), 4)).containsOnly("/login?error");

        assertThat(atOnce(login(path, "right"), 2, 5)).containsOnly("/");

        assertThat(outcomes(login(path, "guess"), 5)).containsOnly("/login?error");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "/session"})
    void aUserStoreThatIsDownNeitherCountsNorWipes(String path) {
        assertThat(outcomes(login(path, "guess"), 4)).containsOnly("/login?error");
        club.lookUps.put(user, CompletableFuture.failedFuture(new IOException("down")));

        assertThat(outcomes(login(path, "right"), 6)).containsOnly("/login?error");

        club.lookUps.remove(user);
        assertThat(outcomes(login(path, "guess"), 2)).containsExactly("/login?error", "429");
    }

    @Test
    void aRedirectForAStaleCsrfTokenWipesNothing() {
        assertThat(outcomes(login("/login", "guess"), 4)).containsOnly("/login?error");

        assertThat(outcomes(login("/login", "guess").header("X-Stale", "yes"), 1))
                .containsOnly("/stale");

        assertThat(outcomes(login("/login", "guess"), 2)).containsExactly("/login?error", "429");
    }

    @Test
    void aNameInTheQueryIsRefusedUnchecked() {
        assertThat(outcomes(login("/login?username=" + user, "right"), 1)).containsOnly("400");
        assertThat(checks()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"/thrown", "/caught"})
    void aControllersFailedAuthenticationCountsWhateverItAnswers(String path) {
        assertThat(send(login(path, "right")).join().body()).isEqualTo(user);
        assertThat(outcomes(login(path, "right"), 2)).containsOnly("200");

        assertThat(outcomes(login(path, "guess"), 2)).isSubsetOf("/login", "200");

        assertThat(outcomes(login(path, "right"), 1)).containsOnly("429");
    }

    @Test
    void anOrganisationHasTheLimitOfItsPlan() throws GeneralSecurityException {
        assertThat(outcomes(api("ann", "small", "free"), 60)).containsOnly("200");
        assertThat(outcomes(api("bob", "small", "free"), 1)).containsOnly("429");

        assertThat(policy(api("cat", "large", "pro"))).contains("\"api\";q=600;");
        assertThat(policy(api("dan", "acme", "pro"))).contains("\"api\";q=6000;");
    }

    @Test
    void aForgedTokenSpendsNoCustomersLimit() {
        String token = part("{\"alg\":\"HS256\"}") + "." + part("{\"sub\":\"eve\",\"org\":\"victim\"}") + ".AAAA";
        HttpRequest.Builder forged = request("/api/orders").header("Authorization", "Bearer " + token);

        assertThat(outcomes(forged, 20)).containsOnly("401");

        assertThat(remaining("api", "victim")).isEqualTo(60);
    }

    @Test
    void anonymousNeighboursShareALimitThatMembersStaffAndAssetsAreNotHeldTo() {
        assertThat(outcomes(request("/page"), 30)).containsOnly("200");

        HttpRequest.Builder neighbour = request("/page").setHeader("X-Forwarded-For", "198.18." + network + ".2");
        assertThat(send(neighbour).join().body()).isEqualTo("Please sign in.");
        assertThat(outcomes(request("/assets/logo"), 1)).containsOnly("200");
        assertThat(policy(signedIn("/page", user))).isEqualTo("\"members\";q=300;w=60");
        assertThat(policy(signedIn("/office", "boss"))).isEmpty();
    }

    @Test
    void aMemberWhoIsDeniedAccessIsChargedAsAMember() {
        assertThat(outcomes(signedIn("/office", user), 1)).containsOnly("403");

        Poll.until("the member is charged", () -> remaining("members", user) == 299);
        assertThat(outcomes(request("/page"), 30)).containsOnly("200");
    }

    @Test
    void aHostIsKnownOverHttp2() throws IOException, InterruptedException {
        HttpClient client = HttpClient.newHttpClient();
        HttpRequest request =
                HttpRequest.newBuilder(uri("localhost", "/assets/logo")).build();
        for (int status : new int[] {200, 200, 429}) {
            HttpResponse<Void> response = client.send(request, HttpResponse.BodyHandlers.discarding());

            assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
            assertThat(response.statusCode()).isEqualTo(status);
        }
    }

    /** Holds the user's look-ups until so many have begun, so that the other requests meet unsettled charges. */
    private List<String> atOnce(HttpRequest.Builder request, int times, int untilChecks) {
        var gate = new CompletableFuture<Void>();
        club.lookUps.put(user, gate);
        var all = Stream.generate(() -> send(request)).limit(times).toList();
        // On a clock that moves, but hardly, no wait runs out however slow the machine is.
        Poll.until("all are answered", () -> {
            club.clock.advance(Duration.ofNanos(1));
            if (checks() >= untilChecks) {
                gate.complete(null);
            }
            return all.stream().allMatch(CompletableFuture::isDone);
        });
        return all.stream().map(answer -> outcome(answer.join())).toList();
    }

    @Test
    void aMonthlyPlanHasTheLimitOfTheContractUntilTheBillingDay() {
        HttpRequest.Builder search = signedIn("/v1/search", user);
        Limit monthly = context.getBean(Headgate.class).limit("monthly");
        // The clock began on 1 January 1970.
        Duration rest =
                Duration.between(Instant.ofEpochMilli(club.clock.epochMillis()), Instant.parse("1970-01-02T23:00:00Z"));
        club.contracts.put(user, () -> 5);

        HttpHeaders first = send(search).join().headers();
        assertThat(first.firstValue("RateLimit-Policy").orElseThrow())
                .contains("\"monthly\";q=5")
                .doesNotContain("q=5;w");
        assertThat(first.firstValue("RateLimit")).hasValue("\"monthly\";r=4;t=" + rest.toSeconds());
        assertThat(outcomes(search, 4)).containsOnly("200");
        assertThat(send(search).join().headers().firstValueAsLong("Retry-After"))
                .hasValue(rest.toSeconds());
        assertThat(outcomes(signedIn("/v1/search", user + "-on-trial"), 4)).containsExactly("200", "200", "200", "429");

        club.contracts.put(user, () -> 6);
        monthly.invalidate(user);
        assertThat(outcomes(search, 2)).containsExactly("200", "429");

        Supplier<Integer> down = () -> {
            throw new IllegalStateException("The database is down");
        };
        club.contracts.putAll(Map.of(user, down, user + "-unseen", down));
        club.clock.advance(rest);
        assertThat(outcomes(search, 6)).containsOnly("200");
        club.clock.advance(Duration.ZERO); // the refresh fails
        assertThat(outcomes(search, 1)).containsOnly("429");
        assertThat(outcomes(signedIn("/v1/search", user + "-unseen"), 1)).containsOnly("503");
    }

    @Test
    void aTokenBudgetGoesByWhatEachCallReallyUsed() {
        var small = request("/v1/completions?tokens=500").header("X-API-Key", "small");
        var huge = request("/v1/completions?tokens=120000").header("X-API-Key", "huge");

        assertThat(outcomes(small, 13)).containsOnly("200");
        assertThat(outcomes(small, 1)).containsOnly("429");
        assertThat(outcomes(huge, 2)).containsExactly("200", "429");
        assertThat(remaining("completions", "huge")).isEqualTo(59);
        club.clock.advance(Duration.ofSeconds(61));
        assertThat(outcomes(huge, 1)).containsOnly("200");
    }

    @Test
    void aCustomersUsageIsReadWithoutSpendingAny() {
        Headgate headgate = context.getBean(Headgate.class);
        club.contracts.put(user, () -> 5);
        assertThat(outcomes(signedIn("/v1/search", user), 2)).containsOnly("200");

        KeyUsage usage = headgate.operations().usage("monthly", user);
        Quota quota = headgate.quota("monthly", user);

        assertThat(usage)
                .extracting(KeyUsage::used, KeyUsage::blockedMillis, KeyUsage::rejection)
                .containsExactly(2L, 0L, null);
        assertThat(usage.regions()).extracting(KeyUsage.Holding::used).containsExactly(2L);
        assertThat(quota).extracting(Quota::limit, Quota::remaining).containsExactly(5L, 3L);
    }

    @Test
    void aRefundedReportIsNotCounted() {
        var failing = request("/v1/reports?works=false").header("X-API-Key", user);
        var working = request("/v1/reports?works=true").header("X-API-Key", user);

        assertThat(outcomes(failing, 5)).containsOnly("503");
        assertThat(outcomes(working, 4)).containsExactly("200", "200", "200", "429");
    }

    private int checks() {
        return Collections.frequency(club.checked, user);
    }

    private HttpRequest.Builder login(String target, String password) {
        boolean form = target.startsWith("/login");
        String body = form ? "username=%s&password=%s" : "{\"email\":\"%s\",\"password\":\"%s\"}";
        return request(target)
                .header("Content-Type", form ? "application/x-www-form-urlencoded" : "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.formatted(user, password)));
    }

    private HttpRequest.Builder signedIn(String path, String name) {
        String credentials = Base64.getEncoder().encodeToString((name + ":right").getBytes(UTF_8));
        return request(path).header("Authorization", "Basic " + credentials);
    }

    private HttpRequest.Builder api(String subject, String org, String plan) throws GeneralSecurityException {
        String signed = part("{\"alg\":\"HS256\"}") + "."
                + part("{\"sub\":\"%s\",\"org\":\"%s\",\"plan\":\"%s\"}".formatted(subject, org, plan));
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(Club.KEY);
        String signature = Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
        return request("/api/orders").header("Authorization", "Bearer " + signed + "." + signature);
    }

    private HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(uri("127.0.0.1", target)).header("X-Forwarded-For", "198.18." + network + ".1");
    }

    private static String part(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
    }

    private static URI uri(String host, String target) {
        return URI.create("http://" + host + ":" + context.getEnvironment().getProperty("local.server.port") + target);
    }

    private static long remaining(String rule, String key) {
        return context.getBean(Headgate.class).quota(rule, key).remaining();
    }

    private static String policy(HttpRequest.Builder request) {
        HttpResponse<String> response = send(request).join();
        assertThat(response.statusCode()).isEqualTo(200);
        return response.headers().firstValue("RateLimit-Policy").orElse("");
    }

    private static List<String> outcomes(HttpRequest.Builder request, int times) {
        return Stream.generate(() -> outcome(send(request).join())).limit(times).toList();
    }

    /** Where it redirects to, or else its status. */
    private static String outcome(HttpResponse<String> response) {
        return response.headers()
                .firstValue("Location")
                .map(location -> location.replaceAll("^http://[^/]*|;jsessionid=\\w*", ""))
                .orElse(Integer.toString(response.statusCode()));
    }

    private static CompletableFuture<HttpResponse<String>> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
