package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Api;
import dev.headgate.containers.app.Family;
import dev.headgate.containers.app.Items;
import dev.headgate.containers.app.Jobs;
import dev.headgate.containers.app.Setup;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds for JAX-RS resources, with and without the servlet filter in front. */
abstract class RestSuite {
    private final String context;

    RestSuite(String context) {
        this.context = context;
    }

    static War application(String context) {
        return new War(context)
                .rules("rest.yaml")
                .listener(Setup.class)
                .classes(Api.class, Items.class, Jobs.class, Family.class);
    }

    Call get(String path) {
        return Call.get("/" + context + "/api/" + path);
    }

    @Test
    void aUserThatAResourceFilterAuthenticatedHasItsOwnQuota() {
        Call ann = get("items/one").with("X-Login", "ann");

        Call.Answer first = ann.send();
        assertThat(first.headers("RateLimit")).containsExactly("\"one\";r=1;t=60");
        assertThat(first.headers("RateLimit-Policy")).containsExactly("\"one\";q=2;w=60");
        assertThat(Call.of("HEAD", ann.target()).with("X-Login", "ann").status())
                .isEqualTo(200);
        Call.Answer rejected = ann.send();
        assertThat(rejected.status()).isEqualTo(429);
        assertThat(rejected.headers("RateLimit")).containsExactly("\"one\";r=0;t=60");
        assertThat(rejected.headers("Retry-After")).containsExactly("60");
        assertThat(rejected.header("Content-Type")).startsWith("application/problem+json");
        assertThat(rejected.body()).contains("\"violated-policies\":[\"one\"]");
        assertThat(get("items/one").with("X-Login", "bob").status()).isEqualTo(200);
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
        String address = "203.0.113." + context.length();
        Call call = get("items/guarded").from(address);

        assertThat(call.with("X-Login", "stranger").status()).isEqualTo(401);
        assertThat(call.with("X-Login", "cy").statuses(2)).containsExactly(200, 429);
        assertThat(call.with("X-Login", "di").send().body()).contains("[\"guard\"]");
        assertThat(Rig.count("authenticated " + address)).isEqualTo(3);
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
        assertThat(answer.headers("RateLimit")).containsExactly("\"missing\";r=0;t=60");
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
        Call.of("OPTIONS", get(path).target())
                .with("Origin", "https://shop.example")
                .with("Access-Control-Request-Method", "GET")
                .send();

        assertThat(get(path).statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aDerivedNameIsTheSameOnEveryRuntime() {
        Rig.CLOCK.advance(Duration.ofMinutes(2));
        String policy = get("contract/on-interface").send().header("RateLimit-Policy");
        Rig.CLOCK.advance(Duration.ofMinutes(2));

        assertThat(policy).isEqualTo("\"Implementation.onInterface~b99776:1m\";q=1;w=60");
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocking", "throwing", "suspended", "timing-out", "staged", "streamed", "events", "empty"})
    void aPermitIsHeldUntilTheResponseEndsAndComesBackOnce(String job) {
        Call.Open first = start(job, job);
        assertThat(get("jobs/quick?key=" + job).status()).isEqualTo(429);

        Rig.open(context + job);
        first.answer();

        assertExactlyOnePermit(job);
    }

    @ParameterizedTest
    @ValueSource(strings = {"suspended", "streamed", "events", "empty"})
    void aPermitComesBackAfterTheClientHangsUp(String job) throws IOException {
        start(job, "gone-" + job).hangUp();
        Rig.open(context + "gone-" + job);

        assertExactlyOnePermit("gone-" + job);
    }

    @Test
    void queuedRequestsAreServedInTimeAndOnResteasyHoldNoThread() {
        String key = context + "-queue";
        Call call = get("items/queued?key=" + key);
        assertThat(call.status()).isEqualTo(200);
        List<Call.Open> waiting = call.openAll(3);
        Poll.until("all wait", () -> Rig.count(key) >= 4 && (!War.RESTEASY || Rig.threadsInAdapters() == 0));
        assertThat(waiting).noneMatch(Call.Open::isAnswered);

        Poll.until("all are answered", () -> {
            Rig.CLOCK.advance(Duration.ofMillis(100));
            return waiting.stream().allMatch(Call.Open::isAnswered);
        });

        assertThat(waiting.stream().map(open -> open.answer().body())).allMatch(body -> body.contains("served"));
    }

    @Test
    void aResourceCanGetHoldOfTheLimiter() {
        assertThat(get("items/direct").send().body()).contains("allowed: true");
        assertThat(get("items/direct").send().body()).contains("allowed: false");
    }

    private Call login(String name, String password) {
        return Call.of("POST", get("items/login?name=" + name).target()).form("password=" + password);
    }

    private Call.Open start(String job, String key) {
        Call.Open open =
                get("jobs/" + job + "?key=" + key + "&gate=" + context + key).open();
        Poll.until("the job runs", () -> Rig.count(context + key) == 1);
        return open;
    }

    private void assertExactlyOnePermit(String key) {
        String gate = context + "-next-" + key;
        Permits.assertExactlyOne(get("jobs/blocking?key=" + key + "&gate=" + gate), get("jobs/quick?key=" + key), gate);
    }
}
