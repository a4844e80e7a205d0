package dev.headgate.internal.http;

import static dev.headgate.internal.http.FakeRequest.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpLimiterTest {
    private record Answer(int status, Map<String, String> headers, String body) {}

    private final FakeClock clock = new FakeClock();
    private LayeredRules book;
    private final Extensions extensions = new Extensions();
    private Engine engine;
    private HttpLimiter limiter;

    @AfterEach
    void close() {
        engine.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            query:name      | /?a=1&n%61me=a+b&name=x           | /?name=a%20b      | /?name=a%2Bb
            query:q         | /?q=%zz                           | /a?q=%zz          | /?q=zz
            path:id         | /a/1                              | /a//1/            | /a/2
            endpoint        | /a/1                              | /a/2              | /b/1
            """)
    void aKeyIsTheSameHoweverItIsSpelt(String by, String first, String same, String other) {
        String paths = by.startsWith("query") ? "/*" : "'/a/{id}', '/b/{id}'";
        start("rules: [{ name: r, paths: [" + paths + "], limit: 1, per: 1m, by: ['" + by + "'] }]");

        assertThat(statuses(get(first), get(same), get(other))).containsExactly(200, 429, 200);
    }

    @Test
    void eachRuleReadsAVariableFromItsOwnPattern() {
        start("""
                rules:
                  - { name: user, paths: ['/users/{id}/*'], limit: 2, per: 1m, by: ['path:id'] }
                  - { name: order, paths: ['/users/{user}/orders/{id}'], limit: 1, per: 1m, by: ['path:id'] }
                """);

        assertThat(statuses(get("/users/1/orders/7"), get("/users/2/orders/7"), get("/users/1/orders/8")))
                .containsExactly(200, 429, 200);
        assertThat(send(get("/users/1/orders/9")).body()).contains("[\"user\"]");
    }

    @Test
    void anInventedMethodGetsNoCounterOfItsOwn() {
        start("rules: [{ name: r, paths: [/*], limit: 1, per: 1m, by: [endpoint] }]");

        assertThat(statuses(
                        new FakeRequest("FOO", "/"),
                        new FakeRequest("BAR", "/"),
                        get("/"),
                        new FakeRequest("head", "/")))
                .containsExactly(200, 429, 200, 429);
    }

    @Test
    void aBucketsPolicyPromisesNoMoreThanItsRate() {
        start("rules: [{ name: r, paths: [/*], limit: 1, per: 2s, burst: 3, algorithm: token-bucket }]");

        assertThat(send(get("/")).headers()).containsEntry("RateLimit-Policy", "\"r\";q=3;w=6");
    }

    @Test
    void clientsBehindATranslatorCountByTheirIpv4Address() {
        start("rules: [{ name: r, paths: [/*], limit: 1, per: 1m, by: [ip] }]");

        assertThat(statuses(
                        get("/").from("64:ff9b::192.0.2.1"),
                        get("/").from("64:ff9b::c000:202"),
                        get("/").from("192.0.2.2")))
                .containsExactly(200, 200, 429);
    }

    @Test
    void aRejectionByAddressTellsTheLongerWaitOfAnotherSpentRule() {
        start("""
                rules:
                  - { name: address, paths: [/*], limit: 1, per: 1s, by: [ip] }
                  - { name: site, paths: [/*], limit: 1, per: 1m }
                """);
        send(get("/"));

        assertThat(send(get("/")).headers()).containsEntry("RateLimit", "\"site\";r=0;t=60");
    }

    @ParameterizedTest
    @CsvSource({
        "2001:db8:1:2:3:4:5:6:54321, 2001:db8:1:2::9",
        "2001:db8::6:54321, 2001:db8::9",
        "::ffff:1.2.3.4:80, 1.2.3.4"
    })
    void aPortAfterAnIpv6AddressWithoutBracketsIsDropped(String withPort, String same) {
        start("rules: [{ name: r, paths: [/*], limit: 1, per: 1m, by: [ip] }]");

        assertThat(statuses(get("/").from(withPort), get("/").from(same))).containsExactly(200, 429);
    }

    @Test
    void aRuleThatMatchesTwiceIsChargedOnce() {
        start("rules: [{ name: r, paths: [/a, /a/*, /*], limit: 2, per: 1m, by: [region] }]");

        assertThat(statuses(get("/a"), get("/a"), get("/a"))).containsExactly(200, 200, 429);
    }

    @Test
    void aRejectionCallsNoResolverFurtherDownTheChain() {
        int[] calls = {0};
        extensions.dimensions.add("dimension", "account", request -> "a" + calls[0]++);
        start("""
                rules:
                  - { name: account, paths: [/*], limit: 9, per: 1m, by: [account] }
                  - { name: site, paths: [/*], limit: 1, per: 1m }
                """);

        assertThat(statuses(get("/"), get("/"))).containsExactly(200, 429);
        assertThat(calls[0]).isEqualTo(1);
    }

    @Test
    void anExemptRangeIsMatchedByTheWholeAddress() {
        start("""
                rules:
                  - { name: r, paths: [/*], limit: 0, per: 1m, by: [ip], exempt: { ranges: [10.0.0.0/8, '2001:db8::1'] } }
                """);

        assertThat(statuses(
                        get("/").from("::ffff:10.1.1.1"), get("/").from("2001:db8::1"), get("/").from("2001:db8::2")))
                .containsExactly(200, 200, 429);
    }

    @Test
    void aChangedRuleAppliesAtOnceAndKeepsItsUsage() {
        start("rules: [{ name: r, paths: [/a], limit: 1, per: 1m }]");
        assertThat(statuses(get("/a"), get("/a"), get("/b"))).containsExactly(200, 429, 200);

        book.replace(
                LayeredRules.Layer.LIVE,
                ConfigFile.parse("rules: [{ name: r, limit: 2, paths: [/b] }]", "live")
                        .rules());

        assertThat(send(get("/b")).headers()).containsEntry("RateLimit-Policy", "\"r\";q=2;w=60");
        assertThat(statuses(get("/b"), get("/a"))).containsExactly(429, 200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limit: 5, per: 1h                                        | "a\\"b";q=5;w=3600
            limit: 5, per: 500ms                                     | "a\\"b";q=5
            limit: 5, algorithm: concurrency                         | "a\\"b";q=5;qu="concurrent-requests"
            limit: 5, per: 1s, by: [ip], overrides: { keys: { 192.0.2.1: 8 } } | "a\\"b";q=8;w=1
            """)
    void thePolicyHeaderDescribesTheRuleAsItApplied(String fields, String policy) {
        start("rules: [{ name: 'a\"b', paths: [/*], " + fields + " }]");

        assertThat(send(get("/")).headers()).containsEntry("RateLimit-Policy", policy);
    }

    @Test
    void shadowAndSkippedRulesAreNotAdvertised() {
        start("""
                rules:
                  - { name: shadow, paths: [/*], limit: 0, per: 1m, mode: shadow }
                  - { name: skipped, paths: [/*], limit: 0, per: 1m, by: [api-key], whenMissing: skip }
                """);

        assertThat(send(get("/"))).isEqualTo(new Answer(200, Map.of(), ""));
    }

    @Test
    void withHeadersOffARejectionStillSaysWhenToRetryAndNeverZero() {
        start("{ headers: off, rules: [{ name: r, paths: [/*], limit: 1, per: 100ms }] }");

        assertThat(send(get("/")).headers()).isEmpty();
        assertThat(send(get("/")).headers()).containsEntry("Retry-After", "1").doesNotContainKey("RateLimit");
    }

    @Test
    void aCustomRejectionKeepsRetryAfterAndABrokenFallbackStillRejects() {
        extensions.rejection = rejection ->
                Reply.of(420, "text/plain", "calm down, " + rejection.rule().name());
        extensions.fallbacks.add(
                "fallback",
                "broken",
                rejection -> Reply.of(200, "text/plain", "").withHeader("X", "a\r\nb"));
        start("""
                rules:
                  - { name: a, paths: [/a], limit: 1, per: 1m }
                  - { name: b, paths: [/b], limit: 0, per: 1m, fallback: broken }
                """);
        send(get("/a"));

        Answer custom = send(get("/a"));
        assertThat(custom.status()).isEqualTo(420);
        assertThat(custom.body()).isEqualTo("calm down, a");
        assertThat(custom.headers()).containsEntry("Retry-After", "60").containsEntry("Cache-Control", "no-store");
        assertThat(send(get("/b")).status()).isEqualTo(429);
    }

    @Test
    void anAddressPermitComesBackWhenALaterRuleRejects() {
        start("""
                rules:
                  - { name: permits, paths: [/*], limit: 1, algorithm: concurrency, by: [ip] }
                  - { name: closed, paths: [/closed], limit: 0, per: 1m }
                """);

        assertThat(statuses(get("/closed"), get("/open"))).containsExactly(429, 200);
    }

    @Test
    void finishingAWaitingVisitGivesUpItsTurn() {
        start("rules: [{ name: r, paths: [/*], limit: 1, per: 1s, queue: 1m }]");
        send(get("/"));
        List<Runnable> resumptions = new ArrayList<>();
        Visit.Suspender suspender = (queues, longest) -> resumptions::add;
        Visit gone = limiter.begin(get("/"));
        Visit admittedButGone = limiter.begin(get("/"));
        var first = gone.decide(Phase.ALL, null, suspender);
        var second = admittedButGone.decide(Phase.ALL, null, suspender);

        gone.finish(500);
        clock.advance(Duration.ofMillis(1100));
        admittedButGone.finish(500);

        resumptions.forEach(Runnable::run);

        assertThat(first).isCompletedExceptionally();
        assertThat(second).isCompletedWithValue(null);
        assertThat(limiter.begin(get("/")).decide(Phase.ALL, null, suspender)).isCompletedWithValue(null);
    }

    @Test
    void overridesByPlanNeedAPlan() {
        assertThatThrownBy(() ->
                        start("rules: [{ name: r, paths: [/*], limit: 1, per: 1m, overrides: { plans: { pro: 2 } } }]"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("test.yaml line 1", "overrides.plans", "plan", "is not defined");
    }

    private void start(String yaml) {
        ConfigFile file = ConfigFile.parse(yaml, "test.yaml");
        book = new LayeredRules(RequestLimiter.ruleCheck(file.settings(), extensions));
        engine = new Engine(book, file.settings(), clock, null);
        book.replace(LayeredRules.Layer.FILE, file.rules());
        limiter = new RequestLimiter(engine, file.settings(), extensions);
    }

    private Answer send(FakeRequest request) {
        Visit visit = limiter.begin(request);
        Reply reply = visit.decide();
        Map<String, String> headers = new HashMap<>(reply == null ? Map.of() : reply.headers());
        visit.writeHeaders(headers::put);
        int status = reply == null ? 200 : reply.status();
        visit.finish(status);
        return new Answer(status, headers, reply == null ? "" : new String(reply.body(), UTF_8));
    }

    private List<Integer> statuses(FakeRequest... requests) {
        return Arrays.stream(requests).map(request -> send(request).status()).toList();
    }
}
