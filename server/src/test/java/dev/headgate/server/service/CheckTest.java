package dev.headgate.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.server.Servers;
import dev.headgate.server.Wire;
import dev.headgate.server.Wire.Answer;
import dev.headgate.testbed.Poll;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CheckTest {
    private static final String RULES = """
            trustedProxies: [127.0.0.1, 10.0.0.0/8]
            rules:
              - {name: api, paths: [/api/café/*], limit: 1, per: 1m, by: [ip]}
              - {name: keyed, paths: [/keyed], limit: 1, per: 1m, by: ["query:id"], whenMissing: reject}
              - {name: slots, paths: [/slots], limit: 1, algorithm: concurrency}
              - {name: line, paths: [/line], limit: 1, per: 1m, queue: 1h}
            """;
    private static final String CAFE = "/api/caf%C3%A9/menu";

    private final FakeClock clock = new FakeClock();
    private final Service service = Servers.start(RULES, clock);

    @AfterEach
    void stop() {
        service.close();
    }

    private Answer check(String endpoint, String uri, String client) {
        return Wire.get(
                service.port(),
                endpoint,
                "X-Forwarded-Method: GET",
                "X-Forwarded-Uri: " + uri,
                "X-Forwarded-For: " + client);
    }

    private Answer check(String uri) {
        return check("/check", uri, "203.0.113.1");
    }

    @Test
    void aRejectionIsTheWholeAnswerForTheClient() {
        assertThat(check(CAFE).headers()).containsEntry("RateLimit", "\"api\";r=0;t=60");
        clock.advance(Duration.ofSeconds(20));
        Answer answer = check(CAFE);

        assertThat(answer.status()).isEqualTo(429);
        assertThat(answer.headers()).containsEntry("Retry-After", "40");
        assertThat(answer.json().at("/violated-policies/0").asText()).isEqualTo("api");
    }

    @Test
    void nginxGets403AndTheTrueStatusInAHeader() {
        check(CAFE);
        Answer limited = check("/check/nginx", CAFE, "203.0.113.1");
        Answer keyless = check("/check/nginx", "/keyed", "203.0.113.1");
        Answer malformed = check("/check/nginx", "nonsense", "203.0.113.1");

        assertThat(new Answer[] {limited, keyless, malformed})
                .extracting(answer -> answer.status() + " " + answer.headers().get("X-Headgate-Status"))
                .containsExactly("403 429", "403 400", "403 400");
    }

    @Test
    void noSpellingOfAPathEscapesItsRule() {
        check(CAFE);

        assertThat(new String[] {
                    "/api/café/menu",
                    "//api//caf%c3%a9",
                    "/%61pi/café;v=1/x?a=/../..",
                    "/open/../api/café/",
                    "/open/%2e%2e/api/café/",
                    "/api/café#/../..",
                    "HTTP://shop.example/api/café"
                })
                .allSatisfy(uri -> assertThat(check(uri).status()).isEqualTo(429));
        assertThat(check("/api/café/../tea").status()).isEqualTo(200);
    }

    @Test
    void aPathThatLeavesItsRuleOnlyThroughEncodedSlashesIsRefused() {
        assertThat(new String[] {CAFE + "%2F..%2F..%2F..", CAFE + "%2f%2E%2e/..?a", CAFE + "/..%2F../x"})
                .allSatisfy(uri -> assertThat(check(uri).status()).isEqualTo(400));
        assertThat(new String[] {"/files/a%2Fb", "/files/a..%2F..b", "/files?from=%2F..%2F"})
                .allSatisfy(uri -> assertThat(check(uri).status()).isEqualTo(200));
    }

    @Test
    void theClientIsTheFirstStrangerFromTheRight() {
        check(CAFE);

        assertThat(check("/check", CAFE, "198.51.100.9, 203.0.113.1, 10.0.0.2").status())
                .isEqualTo(429);
        assertThat(check("/check", CAFE, "203.0.113.2").status()).isEqualTo(200);
    }

    @Test
    void keysAreReadFromTheForwardedQuery() {
        assertThat(check("/keyed?id=1").status()).isEqualTo(200);
        assertThat(check("/keyed?id=2").status()).isEqualTo(200);
        assertThat(check("/check?id=3", "/keyed?id=1", "203.0.113.1").status()).isEqualTo(429);
    }

    @Test
    void aPeerThatIsNotTrustedIsRefusedAndChargesNothing() {
        try (Service wary = Servers.start("rules: [{name: all, paths: [/*], limit: 1, per: 1m}]", new FakeClock())) {
            Answer answer = Wire.get(wary.port(), "/check", "X-Forwarded-Method: GET", "X-Forwarded-Uri: /");

            assertThat(answer.status()).isEqualTo(403);
            assertThat(answer.body()).contains("127.0.0.1 is not among the trustedProxies");
            assertThat(Servers.charged(wary)).isZero();
        }
    }

    @Test
    void anIncompleteOrOversizedCheckChargesNothing() {
        Answer noMethod = Wire.get(service.port(), "/check", "X-Forwarded-Uri: " + CAFE);
        Answer noUri = Wire.get(service.port(), "/check", "X-Forwarded-Method: GET");

        assertThat(noMethod.json().get("detail").asText()).endsWith("X-Forwarded-Method");
        assertThat(noUri.status()).isEqualTo(400);
        assertThat(check(CAFE + "x".repeat(64 * 1024)).status()).isEqualTo(431);
        assertThat(Servers.charged(service)).isZero();
    }

    @Test
    void aCheckHoldsNoPermit() {
        assertThat(check("/slots").status()).isEqualTo(200);
        assertThat(check("/slots").status()).isEqualTo(200);
    }

    @Test
    void aQueuedCheckIsAnsweredInItsTurn() {
        check("/line");
        CompletableFuture<Answer> queued = CompletableFuture.supplyAsync(() -> check("/line"));
        Poll.until("the queued check is answered", () -> {
            assertThat(Wire.get(service.port(), "/ping").status()).isEqualTo(200);
            clock.advance(Duration.ofSeconds(10));
            return queued.isDone();
        });

        assertThat(queued.join().status()).isEqualTo(200);
        assertThat(clock.nanos()).isGreaterThanOrEqualTo(Duration.ofMinutes(1).toNanos());
    }

    @Test
    void healthAndMetricsTellTheState() {
        check(CAFE);

        assertThat(Wire.get(service.port(), "/health").json().get("fleet").asText())
                .isEqualTo("alone");
        assertThat(Wire.get(service.port(), "/health").body()).contains("\"problems\":[]");
        assertThat(Wire.get(service.port(), "/metrics").body())
                .contains("headgate_decisions_total{outcome=\"allowed\",rule=\"api\"} 1");
        assertThat(Wire.get(service.port(), "/chek").body()).contains("/check/nginx");
    }
}
