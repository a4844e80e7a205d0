package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Fleet;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What holds for JAX-RS resources on every runtime. It speaks only HTTP to the application of the package {@code rest},
 * which shares its limits through Redis with a node in this process.
 *
 * <p>A subclass serves that package and {@code Rig} under ROOT/api, with a limiter from {@code Wiring} that reads
 * {@code Fleet.config(name)}.
 */
abstract class RestSuite {
    private static final String NEARLY_A_MINUTE = "([3-5]\\d|6[01])";

    private static Headgate peer;

    private final String name;
    private final String root;

    /** For an application whose context path is its name. */
    RestSuite(String name) {
        this(name, "/" + name);
    }

    RestSuite(String name, String root) {
        this.name = name;
        this.root = root;
    }

    /** The server's port on loopback, or 0 for the embedded container's. */
    int port() {
        return 0;
    }

    /** Whether the runtime lets a request filter suspend a request. */
    boolean queuesWithoutThreads() {
        return War.RESTEASY;
    }

    /** Whether a suspended response can be given a timeout. */
    boolean hasTimeouts() {
        return true;
    }

    Call get(String path) {
        return Call.get(root + "/api/" + path).on(port());
    }

    @BeforeEach
    void joinTheFleet() {
        if (peer == null) {
            peer = Fleet.join(name);
            Poll.until(
                    "the nodes know of each other",
                    () -> ask("nodes") == 2 && peer.health().nodes() == 2);
        }
    }

    @AfterAll
    static void leaveTheFleet() {
        if (peer != null) {
            peer.close();
            peer = null;
        }
    }

    @Test
    void aUserThatAResourceFilterAuthenticatedHasItsOwnQuota() {
        Call ann = get("items/one").with("X-Login", "ann");

        Call.Answer first = ann.send();
        assertThat(first.header("RateLimit")).matches("\"one\";r=1;t=" + NEARLY_A_MINUTE);
        assertThat(first.headers("RateLimit-Policy")).containsExactly("\"one\";q=2;w=60");
        assertThat(ann.as("HEAD").status()).isEqualTo(200);
        Call.Answer rejected = ann.send();
        assertThat(rejected.status()).isEqualTo(429);
        assertThat(rejected.header("RateLimit")).matches("\"one\";r=0;t=" + NEARLY_A_MINUTE);
        assertThat(rejected.header("Retry-After")).matches(NEARLY_A_MINUTE);
        assertThat(rejected.header("Content-Type")).startsWith("application/problem+json");
        assertThat(rejected.body()).contains("\"violated-policies\":[\"one\"]");
        assertThat(get("items/one").with("X-Login", "bob").status()).isEqualTo(200);
    }

    @Test
    void aResourceSettlesItsCostAtTheEndOfAStreamAndItsCountOfCallsStays() {
        Call call = get("items/completion").with("X-Login", "ann");

        assertThat(call.statuses(3)).containsOnly(200);
        assertThat(call.send().body()).contains("[\"tokens\"]");
    }

    @Test
    void aRejectedUserTakesNothingFromTheTenantEvenForAMoment() {
        Call team = get("items/team").with("X-Tenant", "acme");
        assertThat(team.with("X-Login", "greedy").status()).isEqualTo(200);
        assertThat(team.with("X-Login", "second").status()).isEqualTo(200);

        // One permit is left. If the flood borrowed it, some of the flood would be rejected by the tenant's rule.
        List<Call.Open> flood = team.with("X-Login", "greedy").openAll(40);
        assertThat(flood.stream().map(open -> open.answer().body())).allMatch(body -> body.contains("[\"member\"]"));

        assertThat(team.with("X-Login", "third").status()).isEqualTo(200);
        assertThat(team.with("X-Login", "fourth").send().body()).contains("[\"tenant\"]");
    }

    @Test
    void addressRulesRunBeforeAuthenticationAndStayCharged() {
        String address = "203.0.113." + name.length();
        Call call = get("items/guarded").from(address);

        assertThat(call.with("X-Login", "stranger").status()).isEqualTo(401);
        assertThat(call.with("X-Login", "cy").statuses(2)).containsExactly(200, 429);
        assertThat(call.with("X-Login", "di").send().body()).contains("[\"guard\"]");
        assertThat(count("authenticated-" + address)).isEqualTo(3);
    }

    @Test
    void aRuleThatAppliesByPathAndByAnnotationIsChargedOnce() {
        assertThat(get("items/shared").statuses(3)).containsExactly(200, 200, 429);
    }

    @Test
    void theFileOverridesAnAnnotation() {
        assertThat(get("items/tuned").statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aRequestThatMatchesNoResourceIsChargedToPathRules() {
        Call call = get("missing/thing?key=a");

        assertThat(call.statuses(2)).containsOnly(404);
        Call.Answer answer = call.send();
        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.header("RateLimit")).matches("\"missing\";r=0;t=" + NEARLY_A_MINUTE);
        assertThat(answer.body()).contains("[\"missing\"]");
    }

    @Test
    void eachResourceMethodIsOneEndpoint() {
        assertThat(get("items/plain/a/1").status()).isEqualTo(200);
        assertThat(get("items/plain/a/2").status()).isEqualTo(429);
        assertThat(get("items/plain/b").status()).isEqualTo(200);
    }

    @Test
    void aPathParameterIsOneKeyHoweverItIsSpelt() {
        assertThat(get("items/by-id/a").status()).isEqualTo(200);
        assertThat(List.of("%61", "a/", "a;v=2"))
                .allMatch(id -> get("items/by-id/" + id).status() == 429);
        assertThat(get("items/by-id/b").status()).isEqualTo(200);
    }

    @Test
    void aMissingKeyThatIsRequiredIsAClearBadRequest() {
        Call.Answer answer = get("items/keyed").with("X-API-Key", "").send();

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.body()).contains("needs the header X-API-Key");
        assertThat(answer.headers("Retry-After")).isEmpty();
    }

    @Test
    void aFallbackAnswersInPlaceOfARejection() {
        assertThat(get("items/news").send().body()).contains("today's");
        Call.Answer answer = get("items/news").send();

        assertThat(answer.status()).isEqualTo(200);
        assertThat(answer.body()).contains("yesterday's");
    }

    @Test
    void onlyFailedLoginsCountAndTheirNameIsFolded() {
        // A success may be refunded after its response was read. A rejection until then is not charged.
        for (int i = 0; i < 4; i++) {
            Poll.until("a good login passes", () -> login("admin", "right").status() == 200);
        }
        for (Call bad : List.of(login("admin", "wrong"), login("ADMIN+", "").with("X-Login", "stranger"))) {
            Poll.until("a bad login is tried", () -> bad.status() == 401);
        }
        assertThat(login("%20Admin", "right").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"contract/door", "missing/thing?key=cors", "items/one"})
    void aRejectionKeepsTheApplicationsCorsHeaders(String path) {
        Call call = get(path).with("Origin", "https://shop.example").with("X-Login", "browser");
        call.statuses(2);

        Call.Answer answer = call.send();
        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.header("Access-Control-Allow-Origin")).isEqualTo("https://shop.example");
        assertThat(answer.header("Access-Control-Expose-Headers")).contains("Retry-After");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "contract/on-interface",
                "contract/on-implementation",
                "contract/replaced",
                "cats",
                "dogs",
                "wrapped",
                "parent/limited-child",
                "parent/limited-locator",
                "parent/limited-between/child"
            })
    void anInheritedProxiedOrNestedLimitIsEnforcedAndIgnoresPreflights(String path) {
        get(path)
                .as("OPTIONS")
                .with("Origin", "https://shop.example")
                .with("Access-Control-Request-Method", "GET")
                .send();

        assertThat(get(path).statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aDerivedNameIsTheSameOnEveryRuntime() {
        String policy = get("contract/named").send().header("RateLimit-Policy");

        assertThat(policy).isEqualTo("\"Implementation.named~be68b0:1m\";q=1;w=60");
    }

    @ParameterizedTest
    @CsvSource({
        "blocking, 200",
        "throwing, 500",
        "suspended, 200",
        "resumed-at-once, 200",
        "timing-out, 503",
        "staged, 200",
        "streamed, 200",
        "events, 200",
        "empty, 204"
    })
    void aPermitIsHeldUntilTheResponseEndsAndComesBackOnce(String job, int status) {
        Call.Open first = start(job, job);
        assertThat(get("jobs/quick?key=" + job).status()).isEqualTo(429);

        open(name + job);
        assertThat(first.answer().status()).isEqualTo(status == 503 && !hasTimeouts() ? 500 : status);

        assertExactlyOnePermit(job);
    }

    @ParameterizedTest
    @ValueSource(strings = {"suspended", "streamed", "events", "empty"})
    void aPermitComesBackAfterTheClientHangsUp(String job) throws IOException {
        start(job, "gone-" + job).hangUp();
        open(name + "gone-" + job);

        assertExactlyOnePermit("gone-" + job);
    }

    @Test
    void eachClientHasItsOwnAddressAndOnlyATrustedProxyCanNameAnother() {
        Call call = get("items/by-address");

        assertThat(call.via("127.0.0.2").statuses(2)).containsExactly(200, 429);
        assertThat(call.via("127.0.0.3").statuses(2)).containsExactly(200, 429);
        assertThat(call.via("127.0.0.3").from("203.0.113.200").status()).isEqualTo(429);
        assertThat(call.from("127.0.0.3").status()).isEqualTo(429);
        assertThat(call.from("203.0.113.200").status()).isEqualTo(200);
    }

    @Test
    void anExemptRangeIsNotLimited() {
        assertThat(get("items/by-address").via("127.0.0.9").statuses(3)).containsOnly(200);
    }

    @Test
    void anotherNodesUsageCounts() {
        assertThat(peer.tryAcquire("burst", "eve", 98).allowed()).isTrue();

        assertThat(get("waits/burst").with("X-Login", "eve").statuses(3)).containsExactly(200, 200, 429);
    }

    @Test
    void aBurstBeyondTheNodesShareWaitsForRedisAndIsServedAsItsUser() {
        long before = ask("waits/burst");
        List<Call.Open> burst;
        Fleet.link().cut();
        try {
            burst = get("waits/burst?key=k").with("X-Login", "ada").openAll(30);
            Poll.until("two requests wait", () -> ask("waits/burst") >= before + 2);
        } finally {
            Fleet.link().restore();
        }

        assertThat(burst.stream().map(open -> open.answer().body())).allMatch(body -> body.contains("served ada k"));
        Poll.until("the other node sees them", () -> peer.quota("burst", "ada").remaining() == 70);
    }

    @Test
    void queuedRequestsAreServedAsTheirUsersAndHoldNoThreadWhereTheRuntimeAllows() {
        String key = name + "-line";
        Call call = get("waits/line?key=" + key);
        Call.Open first = call.with("X-Login", "first").open();
        Poll.until("the first is served", () -> count("inside-" + key) == 1);
        List<Call.Open> waiting = call.with("X-Login", "next").openAll(3);
        // The first may have waited for its permit, and then runs on a thread that an adapter gave it.
        Poll.until("all wait", () -> count(key) >= 4 && (!queuesWithoutThreads() || ask("threads") <= 1));
        assertThat(waiting).noneMatch(Call.Open::isAnswered);

        open("inside-" + key);

        assertThat(first.answer().body()).contains("served first " + key);
        assertThat(waiting.stream().map(open -> open.answer().body()))
                .allMatch(body -> body.contains("served next " + key));
    }

    @Test
    void aQueueLetsRequestsThroughAtItsRate() {
        long start = System.nanoTime();
        List<Call.Open> calls = get("waits/paced?key=k").with("X-Login", "pat").openAll(3);

        assertThat(calls.stream().map(open -> open.answer().body())).allMatch(body -> body.contains("served pat k"));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(900));
    }

    @Test
    void aResourceCanGetHoldOfTheLimiter() {
        assertThat(get("items/direct").send().body()).contains("allowed: true");
        assertThat(get("items/direct").send().body()).contains("allowed: false");
    }

    private Call login(String user, String password) {
        return get("items/login?name=" + user).as("POST").form("password=" + password);
    }

    private Call.Open start(String job, String key) {
        Call.Open open =
                get("jobs/" + job + "?key=" + key + "&gate=" + name + key).open();
        Poll.until("the job runs", () -> count(name + key) == 1);
        return open;
    }

    private void assertExactlyOnePermit(String key) {
        String gate = name + "-next-" + key;
        Permits.assertExactlyOne(
                get("jobs/blocking?key=" + key + "&gate=" + gate),
                get("jobs/quick?key=" + key),
                () -> count(gate),
                () -> open(gate));
    }

    int count(String event) {
        return ask("count/" + event);
    }

    void open(String gate) {
        assertThat(get("control/open/" + gate).as("POST").form("").status()).isEqualTo(204);
    }

    /** Reads one of the figures of {@code Control}. */
    int ask(String figure) {
        Call.Answer answer = get("control/" + figure).send();
        assertThat(answer.status()).as(answer.body()).isEqualTo(204);
        return Integer.parseInt(answer.header("X-Figure"));
    }
}
