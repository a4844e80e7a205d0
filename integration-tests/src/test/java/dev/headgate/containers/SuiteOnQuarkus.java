package dev.headgate.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rest.Cors;
import dev.headgate.containers.rest.Family;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Fleet;
import dev.headgate.containers.rig.ProjectServer;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.Poll;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The suite, and what only Quarkus has. The application has one event loop, so a wait on it would stop all tests. */
@ArquillianTest
class SuiteOnQuarkus extends RestSuite {
    private static final boolean REACTIVE = System.getProperty("container").equals("quarkus-rest");

    SuiteOnQuarkus() {
        super("quarkus");
    }

    /** Quarkus finds the resources by itself, and has proxies and CORS of its own. */
    @Deployment(testable = false)
    static WebArchive war() {
        String yaml = "headgate:\n" + Fleet.config("quarkus").indent(2);
        return new War("quarkus")
                .classesBeside(Api.class)
                .classes(Rig.class)
                .build()
                .deleteClass(Api.class)
                .deleteClass(Cors.class)
                .deleteClass(Family.Wrapped$$Proxy.class)
                .addAsResource(new StringAsset(yaml), "application.yaml");
    }

    @Override
    boolean queuesWithoutThreads() {
        return REACTIVE;
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocking", "staged"})
    void afterAWaitAMethodHasItsKindOfThreadAndItsRequestScope(String method) {
        Call call = get("own/" + method + "?key=" + method);
        Call.Open first = call.open();
        Poll.until("the first is served", () -> count("inside-" + method) == 1);
        List<Call.Open> waiting = call.openAll(3);
        Poll.until("all wait", () -> count(method) >= 4);
        assertThat(waiting).noneMatch(Call.Open::isAnswered);

        open("inside-" + method);

        String expected = (REACTIVE && method.equals("staged") ? "loop " : "worker ") + method;
        assertThat(first.answer().body()).contains(expected);
        assertThat(waiting.stream().map(open -> open.answer().body())).allMatch(body -> body.contains(expected));
    }

    @Test
    void aWaitAfterTheApplicationsOwnAsynchronousFilterLeavesTheEventLoopFree() {
        Call call = get("waits/line?key=detour").with("X-Login", "dee");
        Call.Open first = call.open();
        Poll.until("the first is served", () -> count("inside-detour") == 1);
        Call.Open second = call.with("X-Detour", "yes").open();
        Poll.until("the second waits", () -> count("detour") >= 2);

        open("inside-detour");

        assertThat(first.answer().status()).isEqualTo(200);
        assertThat(second.answer().body()).contains("served dee detour");
    }

    @Test
    void aRuleAndANonBlockingMethodBothReadTheBody() {
        Call letter = get("own/letter").as("POST");
        Call card = get("own/card").as("POST");
        String ann = "{\"to\":\"ann\"}";

        assertThat(letter.entity("application/json", ann).send().body())
                .contains((REACTIVE ? "loop " : "worker ") + ann);
        assertThat(letter.entity("application/json", ann.replace("ann", "bob")).statuses(2))
                .containsExactly(200, 429);
        assertThat(card.form("to=ann").send().body()).contains("dear ann");
        assertThat(card.form("to=bob").statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aRequestThatWaitsInTheRouterKeepsItsBody() {
        List<Call.Open> calls = get("own/echo").as("POST").form("all=of+it").openAll(3);

        assertThat(calls.stream().map(open -> open.answer().body())).allMatch(body -> body.contains("all=of+it"));
    }

    @Test
    void hangingUpNeitherFreesAWorkingMethodsPermitNorLetsAWaitingRequestThrough() throws IOException {
        Call call = get("own/blocking?key=hasty");
        Call.Open working = call.open();
        Poll.until("the first is served", () -> count("inside-hasty") == 1);
        Call.Open waiting = call.open();
        Poll.until("the second waits", () -> count("hasty") >= 2);
        working.hangUp();
        waiting.hangUp();

        Call.Open third = call.open();
        // A second in the queue of another rule, which is time enough to notice both.
        assertThat(get("waits/paced").with("X-Login", "hasty").statuses(3)).containsOnly(200);
        assertThat(count("inside-hasty")).isEqualTo(1);

        open("inside-hasty");
        assertThat(third.answer().status()).isEqualTo(200);
        assertThat(count("inside-hasty")).isEqualTo(2);
    }

    @Test
    void aPathRuleByAddressComesBeforeThePasswordCheck() {
        Call guess = as("guesser", "wrong", "own/door").via("127.0.0.20");

        assertThat(guess.statuses(3)).containsExactly(401, 401, 429);
        assertThat(count("password-guesser")).isEqualTo(2);
    }

    @Test
    void aPathRuleByAddressCoversARouteThatIsNoResource() {
        Call route = Call.get("/quarkus/route");

        assertThat(route.via("127.0.0.30").statuses(3)).containsExactly(200, 200, 429);
        assertThat(route.via("127.0.0.40").statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aWrongPasswordCountsAsAFailure() {
        Call right = as("vic", "right", "own/vault?key=vic");
        assertThat(as("vic", "wrong", "own/vault?key=vic").statuses(2)).containsOnly(401);

        Poll.until("the account is locked", () -> right.status() == 429);
    }

    @Test
    void aMissingRoleCountsAsAFailureOfTheMethod() {
        assertThat(as("ivy", "right", "own/office").statuses(3)).containsExactly(403, 403, 429);
    }

    @Test
    void aUserThatQuarkusAuthenticatedHasItsOwnQuota() {
        assertThat(as("una", "right", "own/mine").statuses(2)).containsExactly(204, 429);
        Call.Answer other = as("ute", "right", "own/mine").send();

        assertThat(other.status()).isEqualTo(204);
        assertThat(other.header("RateLimit-Policy")).startsWith("\"Own.mine~");
    }

    @Test
    void aConditionSeesTheHostAndQuarkusRoles() {
        assertThat(as("boss", "right", "own/lounge").statuses(2)).containsExactly(204, 429);
        assertThat(as("guest", "right", "own/lounge").status()).isEqualTo(204);
    }

    @Test
    void aLocatorsRuleIsNamedAfterItsClassAndNotAfterAProxy() {
        assertThat(get("own/branch").send().header("RateLimit-Policy")).startsWith("\"Own.branch~");
    }

    @Test
    void anEventStreamHasTheQuotaHeaders() {
        open("stream");

        assertThat(get("jobs/events?key=stream&gate=stream").send().header("RateLimit-Policy"))
                .contains("\"jobs\"");
    }

    @Test
    void theOpenApiDocumentShowsTheLimits() throws IOException {
        OpenApiChecks.assertLimitsAreShownAt("/quarkus/q/openapi");
    }

    @Test
    void variablesGiveSettings() {
        assertThat(get("own/settings").send().body()).contains("eu 100 PT19S");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -Dheadgate.rules[50].limt=3    | headgate.rules[50].limt: rules: unknown field 'limt'
            -Dheadgate.config=limits.yaml  | keep the settings in one of the two
            """)
    void aMistakeInThePropertiesStopsStartUp(String option, String message) throws IOException {
        assertThat(ProjectServer.failureWith(option)).contains(message);
    }

    private Call as(String user, String password, String path) {
        byte[] credentials = (user + ":" + password).getBytes(UTF_8);
        return get(path).with("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
    }
}
