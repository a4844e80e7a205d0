package dev.headgate.containers;

import static dev.headgate.containers.rig.Call.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.app.Reports;
import dev.headgate.containers.app.Setup;
import dev.headgate.containers.app.Work;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.Rig;
import dev.headgate.containers.rig.War;
import java.time.Duration;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The servlet filter alone, mapped to every kind of dispatch. */
@ArquillianTest
class FilterIT {
    @Deployment(testable = false)
    static WebArchive war() {
        return new War("filter")
                .rules("filter.yaml")
                .listener(Setup.class)
                .limitFilterOnEveryDispatch()
                .servlet(Work.class, "/work/*")
                .classes(Reports.class)
                .servlet(Reports.Monthly.class, "/reports")
                .xml("<error-page><error-code>418</error-code><location>/work/error-page</location></error-page>")
                .build();
    }

    @Test
    void headersListEveryRuleAndCountDownTheTightest() {
        Call.Answer answer = get("/filter/work/basic?key=headers").send();

        assertThat(answer.headers("RateLimit-Policy"))
                .singleElement()
                .asString()
                .contains("\"basic\";q=2;w=60", "\"loose\";q=100;w=3600");
        assertThat(answer.headers("RateLimit")).containsExactly("\"basic\";r=1;t=60");
    }

    @Test
    void aServletSettlesItsCostOnAnotherThread() {
        Call call = get("/filter/work/tokens").with("X-Do", "settle");

        assertThat(call.send().body()).contains("1 900");
        assertThat(call.statuses(3)).containsExactly(200, 200, 429);
        assertThat(get("/filter/work/unruled").with("X-Do", "settle").send().body())
                .contains("0 " + Long.MAX_VALUE);
    }

    @Test
    void aRejectionIsAnUncachedProblemWhoseRetryAfterIsTrue() {
        Call call = get("/filter/work/basic?key=retry");
        call.statuses(2);
        Rig.CLOCK.advance(Duration.ofMillis(20_500));

        Call.Answer answer = call.send();
        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.header("Content-Type")).startsWith("application/problem+json");
        assertThat(answer.header("Cache-Control")).isEqualTo("no-store");
        assertThat(answer.body()).contains("#quota-exceeded\"", "\"violated-policies\":[\"basic\"]");
        assertThat(answer.header("Retry-After")).isEqualTo("40");
        assertThat(answer.header("RateLimit")).isEqualTo("\"basic\";r=0;t=40");
        Rig.CLOCK.advance(Duration.ofSeconds(39));
        assertThat(call.statuses(3)).containsOnly(429);
        Rig.CLOCK.advance(Duration.ofSeconds(1));
        assertThat(call.statuses(3)).containsExactly(200, 200, 429);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            203.0.113.1     | 198.51.100.9, 203.0.113.1
            203.0.113.2:50  | 203.0.113.2:51
            203.0.113.3     | ::ffff:203.0.113.3
            203.0.113.4     | 203.0.113.4,10.1.2.3
            2001:db8:1:1::1 | [2001:DB8:1:1:aaaa::2]:443
            """)
    void oneClientGetsOneQuotaHoweverItsAddressIsWritten(String first, String second) {
        assertThat(get("/filter/work/address").from(first).status()).isEqualTo(200);
        assertThat(get("/filter/work/address").from(second).status()).isEqualTo(429);
    }

    @Test
    void aForgedHeaderLineBeforeTheProxysOwnIsIgnored() {
        Call call = get("/filter/work/address");
        assertThat(call.from("198.51.100.1").from("203.0.113.20").status()).isEqualTo(200);
        assertThat(call.from("198.51.100.2").from("203.0.113.20").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/work/log-in",
                "/work/log-in/",
                "/work/log-in?a=/b",
                "/work/log-in;jsessionid=1",
                "/work;a=b/log-in",
                "/work/%6cog%2Din",
                "/work/./log-in",
                "/work/other/../log-in"
            })
    void noSpellingOfAPathEscapesItsRule(String path) {
        assertThat(get("/filter" + path).status()).isEqualTo(429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/work//log-in", "//work/log-in", "/work/x/%2e%2e/log-in", "/work/x/..;/log-in"})
    void anAmbiguousPathIsLimitedUnlessTheContainerRefusesIt(String path) {
        assertThat(get("/filter" + path).status()).isIn(400, 429);
    }

    @Test
    void aRuleOnGetCoversHeadAndNothingElse() {
        assertThat(Call.of("HEAD", "/filter/work/log-in").status()).isEqualTo(429);
        assertThat(Call.of("POST", "/filter/work/log-in").status()).isEqualTo(200);
    }

    @Test
    void pathParametersShareTheirEndpointsCounter() {
        assertThat(get("/filter/work/users/1").status()).isEqualTo(200);
        assertThat(get("/filter/work/users/2").status()).isEqualTo(429);
    }

    @ParameterizedTest
    @CsvSource({"forward, 200, FORWARD", "include, 200, INCLUDE", "dispatch, 200, ASYNC", "error, 418, ERROR"})
    void aSecondDispatchIsNotChargedAgain(String action, int status, String dispatch) {
        Call call = get("/filter/work/dispatch?key=" + action).with("X-Do", action);

        assertThat(call.send().body()).contains(dispatch);
        assertThat(call.statuses(2)).containsExactly(status, 429);
    }

    @Test
    void aPreflightIsFreeButAnotherOptionsRequestIsNot() {
        Call options = Call.of("OPTIONS", "/filter/work/basic?key=preflight");
        Call preflight = options.with("Origin", "https://shop.example").with("Access-Control-Request-Method", "PUT");

        assertThat(preflight.statuses(3)).containsOnly(200);
        assertThat(options.status()).isEqualTo(200);
        assertThat(preflight.form("work=1").statuses(2)).containsExactly(200, 429);
    }

    @Test
    void aKeyFromTheQueryLeavesAFormBodyUnread() {
        Call post = Call.of("POST", "/filter/work/basic?key=form").form("key=other");

        assertThat(post.send().body()).contains("key=other");
    }

    @Test
    void aCookieIsAKeyAndAMissingOneFallsBackToTheAddress() {
        Call call = get("/filter/work/cookie").from("203.0.113.30");

        assertThat(call.with("Cookie", "session=a").status()).isEqualTo(200);
        assertThat(call.with("Cookie", "theme=dark; session=\"a\"").status()).isEqualTo(429);
        assertThat(call.statuses(2)).containsExactly(200, 429);
        assertThat(call.with("Cookie", "session=203.0.113.30").status()).isEqualTo(200);
    }

    @Test
    void headerValuesOfEightKilobytesAreDistinctKeysAndAreNotEchoed() {
        String padding = "x".repeat(8191);
        Call call = get("/filter/work/large");

        assertThat(call.with("X-Large", padding + "a").status()).isEqualTo(200);
        assertThat(call.with("X-Large", padding + "b").status()).isEqualTo(200);
        Call.Answer rejected = call.with("X-Large", padding + "a").send();
        assertThat(rejected.status()).isEqualTo(429);
        assertThat(rejected.toString()).doesNotContain("xxxx");
        assertThat(get("/filter/work/address").from(padding + ", 203.0.113.40").statuses(2))
                .containsExactly(200, 429);
    }

    @Test
    void aRequestSpendsWhatTheCostFunctionSays() {
        assertThat(get("/filter/work/weighed?weight=7").statuses(2)).containsExactly(200, 429);
        assertThat(get("/filter/work/weighed?weight=3").statuses(2)).containsExactly(200, 429);
    }

    @Test
    void inheritedServletAnnotationsAddUpAndARejectionSpendsNothing() {
        assertThat(get("/filter/reports?key=a").statuses(3)).containsExactly(200, 429, 429);
        assertThat(Call.of("HEAD", "/filter/reports?key=a").status()).isEqualTo(429);
        assertThat(Call.of("POST", "/filter/reports?key=a").statuses(3)).containsExactly(200, 200, 429);
    }
}
