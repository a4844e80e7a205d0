package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.server.Wire.Answer;
import dev.headgate.testbed.Poll;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AcquireTest {
    private static final String RULES = """
            rules:
              - {name: search, limit: 20, per: 1m, by: [user], overrides: {plans: {pro: 50}}}
              - {name: pair, limit: 1, per: 1m, by: [tenant, user], whenMissing: reject}
              - {name: address, limit: 1, per: 1m, by: [ip], exempt: {ranges: [10.0.0.0/8]}}
              - {name: plain, limit: 1, per: 1m}
              - {name: exports, algorithm: concurrency, limit: 1, per: 30s, by: [user]}
              - {name: login, limit: 1, per: 1m, by: [user], count: failures}
            """;

    private final FakeClock clock = new FakeClock();
    private final Service service = Servers.start(RULES, clock);

    @AfterEach
    void stop() {
        service.close();
    }

    private Answer acquire(String json, String... headers) {
        return Wire.post(service.port(), "/v1/acquire", json, headers);
    }

    private List<Integer> statuses(String... bodies) {
        return List.of(bodies).stream().map(body -> acquire(body).status()).toList();
    }

    private int release(Answer leased, boolean success) {
        String body = "{'lease': " + leased.json().get("lease") + ", 'success': " + success + "}";
        return Wire.post(service.port(), "/v1/release", body).status();
    }

    @Test
    void aCallIsChargedItsCostUntilItNoLongerFits() {
        assertThat(acquire("{'rule': 'search', 'key': 'alice', 'cost': 3}")
                        .body()
                        .strip()
                        .replaceFirst("[-0-9a-f]{36}", "L"))
                .isEqualTo(
                        "{'allowed':true,'lease':'L','leaseMillis':3600000,'rule':'search','limit':20,'remaining':17,'resetMillis':60000}"
                                .replace('\'', '"'));
        clock.advance(Duration.ofMillis(15_500));
        Answer answer = acquire("{'rule': 'search', 'key': 'alice', 'cost': 18}");

        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.headers()).containsEntry("Retry-After", "45");
        assertThat(answer.json().get("retryAfterMillis").asLong()).isEqualTo(44_500);
        assertThat(answer.json().get("remaining").asLong()).isEqualTo(17);
    }

    @Test
    void aFreeItemBeforeOneOfTheSameKeyLosesNoCharge() {
        acquire(
                "{'items': [{'rule': 'search', 'key': 'ada', 'cost': 0}, {'rule': 'search', 'key': 'ada', 'cost': 5}]}");

        assertThat(service.headgate().quota("search", "ada").remaining()).isEqualTo(15);
    }

    @Test
    void aBatchIsChargedWholeOrNotAtAll() {
        Answer refused = acquire("""
                {'items': [{'rule': 'search', 'key': 'alice', 'cost': 5},
                           {'rule': 'search', 'key': 'bob', 'cost': 11}, {'rule': 'search', 'key': 'bob', 'cost': 10}]}""");
        assertThat(refused.status()).isEqualTo(429);
        assertThat(refused.json().findValuesAsText("fits")).containsExactly("true", "false", "false");
        assertThat(Servers.charged(service)).isZero();

        Answer allowed = acquire("{'items': [{'rule': 'search', 'key': 'alice', 'cost': 5}, {'rule': 'plain'}]}");
        assertThat(allowed.json().findValuesAsText("remaining")).containsExactly("15", "0");
    }

    @Test
    void everyWayToWriteAKeyMeetsTheCounterOfTheJavaApi() {
        service.headgate().tryAcquire("pair", List.of("acme", "7"));
        service.headgate().tryAcquire("plain", "x");

        assertThat(statuses(
                        "{'rule': 'pair', 'key': ['acme', 7]}",
                        "\uFEFF{'rule': 'pair', 'key': {'User': '7', 'tenant': 'acme'}}",
                        "{'rule': 'plain', 'key': 'x'}",
                        "{'rule': 'pair', 'key': ['7', 'acme']}"))
                .containsExactly(429, 429, 429, 200);
    }

    @Test
    void addressesAndPlansMeanWhatTheyDoInHttp() {
        assertThat(statuses(
                        "{'rule': 'address', 'key': '2001:db8::1'}",
                        "{'rule': 'address', 'key': '2001:DB8::2'}",
                        "{'rule': 'address', 'key': '10.0.0.1', 'cost': 9}",
                        "{'rule': 'search', 'key': {'user': 'carol', 'plan': 'pro'}, 'cost': 50}"))
                .containsExactly(200, 429, 200, 200);
    }

    @Test
    void aPermitIsHeldUntilItsLeaseIsReleasedOnce() {
        String export = "{'rule': 'exports', 'key': 'alice'}";
        Answer first = acquire(export);
        assertThat(acquire(export).status()).isEqualTo(429);

        assertThat(release(first, true)).isEqualTo(200);
        assertThat(acquire(export).status()).isEqualTo(200);
        assertThat(release(first, true)).isEqualTo(404);
        assertThat(acquire(export).status()).isEqualTo(429);
    }

    @Test
    void aPermitThatIsNeverReleasedReturnsWhenItsLeaseEnds() {
        String export = "{'rule': 'exports', 'key': 'alice'}";
        assertThat(acquire(export).json().get("leaseMillis").asLong()).isEqualTo(30_000);
        clock.advance(Duration.ofSeconds(31));

        assertThat(acquire(export).status()).isEqualTo(200);
    }

    private int settle(Answer leased, String cost) {
        return Wire.post(
                        service.port(),
                        "/v1/release",
                        "{'lease': " + leased.json().get("lease") + ", 'cost': " + cost + "}")
                .status();
    }

    private long left(String rule) {
        return acquire("{'rule': '" + rule + "', 'key': 'ada', 'cost': 0}")
                .json()
                .get("remaining")
                .asLong();
    }

    @Test
    void aReleaseReplacesTheCostsThatTheCallNamed() {
        Answer call =
                acquire("{'items': [{'rule': 'search', 'key': 'ada', 'cost': 3}, {'rule': 'exports', 'key': 'ada'}]}");

        assertThat(settle(call, "-1")).isEqualTo(400);
        assertThat(settle(call, "{'serach': 1}")).isEqualTo(404);
        assertThat(settle(call, "12")).isEqualTo(200);
        assertThat(settle(call, "19")).isEqualTo(404);
        assertThat(settle(acquire("{'rule': 'search', 'key': 'ada', 'cost': 5}"), "{'search': 1}"))
                .isEqualTo(200);

        assertThat(List.of(left("search"), left("exports"))).containsExactly(7L, 1L);
        assertThat(acquire("{'rule': 'search', 'key': 'ada'}").json().has("lease"))
                .isFalse();
    }

    @Test
    void workThatIsDoneIsChargedEvenPastTheLimit() {
        Answer charged = Wire.post(service.port(), "/v1/charge", "{'rule': 'search', 'key': 'ada', 'cost': 15}");
        assertThat(charged.json().get("remaining").asLong()).isEqualTo(5);
        clock.advance(Duration.ofSeconds(30));
        assertThat(Wire.post(service.port(), "/v1/charge", "{'rule': 'search', 'key': 'ada', 'cost': 500}")
                        .status())
                .isEqualTo(200);
        clock.advance(Duration.ofSeconds(31));

        assertThat(acquire("{'rule': 'search', 'key': 'ada'}").headers()).containsEntry("Retry-After", "29");
    }

    @Test
    void aBatchOfWorkThatCannotAllBeChargedChargesNothing() {
        Answer answer = Wire.post(
                service.port(),
                "/v1/charge",
                "{'items': [{'rule': 'search', 'key': 'ada'}, {'rule': 'exports', 'key': 'ada'}]}");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.body()).contains("exports", "calls in flight");
        assertThat(left("search")).isEqualTo(20);
    }

    @Test
    void aReleaseSettlesARuleThatCountsFailures() {
        String login = "{'rule': 'login', 'key': 'alice'}";
        assertThat(release(acquire(login), true)).isEqualTo(200);
        assertThat(release(acquire(login), false)).isEqualTo(200);

        assertThat(acquire(login).status()).isEqualTo(429);
    }

    @Test
    void aTrueCostLeavesAloneARuleWithoutDimensionsThatCountsCalls() {
        assertThat(acquire("{'rule': 'plain', 'key': 'bob'}").json().has("lease"))
                .isFalse();
        Answer leased =
                acquire("{'items': [{'rule': 'plain', 'key': 'ada'}, {'rule': 'search', 'key': 'ada', 'cost': 3}]}");
        Wire.post(service.port(), "/v1/release", "{'lease': " + leased.json().get("lease") + ", 'cost': 12}");

        assertThat(service.headgate().operations().usage("search", "ada").used())
                .isEqualTo(12);
        assertThat(service.headgate().operations().usage("plain", "ada").used()).isEqualTo(1);
    }

    @Test
    void aCallThatOutlastsItsPermitCanStillBeSettled() {
        try (Service brief = Servers.start("""
                rules:
                  - {name: streams, algorithm: concurrency, limit: 1, per: 1s}
                  - {name: tokens, limit: 100, per: 1m, by: [user]}
                """, clock)) {
            String items = "{'items': [{'rule': 'streams'}, {'rule': 'tokens', 'key': 'ada', 'cost': 3}]}";
            var answer = Wire.post(brief.port(), "/v1/acquire", items).json();
            long end = System.nanoTime() + answer.get("leaseMillis").asLong() * 1_100_000;
            Poll.until("the permit's lease has ended", () -> System.nanoTime() > end);
            String release = "{'lease': " + answer.get("lease") + ", 'cost': 70}";

            assertThat(Wire.post(brief.port(), "/v1/release", release).status()).isEqualTo(200);
            assertThat(Wire.post(brief.port(), "/v1/release", release).status()).isEqualTo(404);
            assertThat(brief.headgate().quota("tokens", "ada").remaining()).isEqualTo(30);
        }
    }

    @Test
    void aBadCallGetsItsCauseAndChargesNothing() {
        String good = "{'rule': 'plain'}";
        refused("", 400, "Expected a JSON object");
        refused("{'rule': 'plain'", 400, "not JSON at line 1");
        refused(good + good, 400, "not JSON");
        refused("{'rule': 'plain', 'rule': 'search'}", 400, "Duplicate");
        refused("[".repeat(1000), 400, "nesting depth");
        refused("{'rule': 'serch'}", 404, "did you mean 'search'");
        refused("{'rule': 'plain', 'cots': 2}", 400, "Unknown member 'cots'");
        for (String cost : List.of("-1", "1.5", "'2'", "2000000001", "1e400", "18446744073709551617")) {
            refused("{'rule': 'plain', 'cost': " + cost + "}", 400, "cost must be a whole number");
        }
        refused("{'rule': 'pair', 'key': 'acme'}", 400, "a part for each of [tenant, user]");
        refused("{'rule': 'search', 'key': {'usr': 'alice'}}", 400, "is by [user], not 'usr'");
        refused("{'rule': 'search', 'key': [['alice']]}", 400, "must be text");
        refused("{'items': []}", 400, "1 to 64 items");
        refused("{'items': " + Collections.nCopies(65, good) + "}", 400, "1 to 64 items");
        refused("{'items': [" + good + ", {'rule': 'nope'}]}", 404, "items[1]: No rule is named 'nope'");
        refused("{'items': [" + good + ", {'rule': 'pair'}]}", 400, "needs a key");
        assertThat(Wire.get(service.port(), "/v1/acquire").status()).isEqualTo(405);
        assertThat(Servers.charged(service)).isZero();
    }

    @Test
    void anOversizedBodyIsRefusedWhetherOrNotItsLengthIsAnnounced() {
        String head = "POST /v1/acquire HTTP/1.1\r\nHost: a\r\nConnection: close\r\n";
        String chunk = "Transfer-Encoding: chunked\r\n\r\n10001\r\n" + " ".repeat(0x10001) + "\r\n0\r\n\r\n";

        assertThat(Wire.raw(service.port(), head + "Content-Length: 65537\r\n\r\n{")
                        .status())
                .isEqualTo(413);
        assertThat(Wire.raw(service.port(), head + chunk).status()).isEqualTo(413);
    }

    private void refused(String body, int status, String detail) {
        Answer answer = acquire(body);
        assertThat(answer.json().path("detail").asText()).as(body).contains(detail);
        assertThat(answer.status()).as(body).isEqualTo(status);
    }

    @Test
    void aCallThroughAProxyOrABrowserNeedsTheToken() {
        String proxied = "X-Forwarded-For: 203.0.113.1";
        assertThat(acquire("{'rule': 'plain'}", proxied).status()).isEqualTo(401);
        assertThat(acquire("{'rule': 'plain'}", "Origin: null").status()).isEqualTo(401);
        assertThat(Wire.get(service.port(), "/metrics", proxied).status()).isEqualTo(401);

        assertThat(acquire("{'rule': 'plain'}", proxied, "Authorization: Bearer " + Servers.TOKEN)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void callsFollowAChangeOfTheRules() {
        acquire("{'rule': 'plain'}");
        ConfigFile changed = ConfigFile.parse("rules: [{name: plain, limit: 2, per: 1m}]", "changed");
        RequestLimiter.of(service.headgate().http()).engine().book().replace(LayeredRules.Layer.FILE, changed.rules());

        assertThat(statuses("{'rule': 'plain'}", "{'rule': 'plain'}", "{'rule': 'search'}"))
                .containsExactly(200, 429, 404);
    }
}
