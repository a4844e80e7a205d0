package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.RateLimit;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.ProviderCalls;
import dev.headgate.rule.ConfigException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An adaptive rule as an ordinary rule. How well it finds a limit is the simulation's matter. */
class AdaptiveRuleTest {
    @TempDir
    Path history;

    private Trial trial;

    @AfterEach
    void close() {
        if (trial != null) {
            trial.close();
        }
    }

    private void start(String fields) {
        start(fields, builder -> {});
    }

    private void start(String fields, Consumer<Headgate.Builder> more) {
        trial = new Trial(history, "{name: db, algorithm: adaptive" + fields + "}", more);
    }

    /** Returns how many of 300 requests in three seconds reach an application that gives them this status. */
    private int answer(int status, String... headers) {
        int reached = 0;
        for (int i = 0; i < 300; i++) {
            trial.clock.advance(Duration.ofMillis(10));
            reached += trial.send("GET", "/", status, null, headers).body().isEmpty() ? 1 : 0;
        }
        return reached;
    }

    /** Three calls every 5 ms for one worker, which takes 5 ms for each. Returns the share that is admitted. */
    private double flood(long cost) {
        long freeAt = trial.clock.nanos();
        int admitted = 0;
        for (int i = 0; i < 3000; i++) {
            trial.clock.advance(Duration.ofNanos(1_666_667));
            Decision call = trial.headgate.tryAcquire("db", null, cost);
            if (call.allowed()) {
                admitted++;
                freeAt = Math.max(freeAt, trial.clock.nanos()) + 5_000_000;
                trial.clock.schedule(freeAt - trial.clock.nanos(), call::close);
            }
        }
        return admitted / 3000.0;
    }

    private double gauge(String name) {
        return trial.meters
                .get("headgate.adaptive." + name)
                .tag("rule", "db")
                .gauge()
                .value();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1000})
    void directCallsAreHeldToWhatTheServiceCanTakeWhateverTheyCost(long cost) {
        start("");
        assertThat(gauge("limit")).isInfinite();

        assertThat(flood(cost)).isBetween(0.31, 0.36);

        assertThat(gauge("limit") / cost).isBetween(1.0, 4.0);
        assertThat(gauge("inflight") / cost).isBetween(1.0, 4.0);
        assertThat(trial.headgate.quota("db").limit() / cost).isBetween(1L, 4L);
    }

    @Test
    void whatItHasLearnedOutlastsALiveChangeAndItsMetersGoWithIt() {
        start("");
        flood(1);

        trial.publish("{name: db, limit: 500}");
        assertThat(gauge("limit")).isBetween(1.0, 4.0);

        trial.publish("{name: db, algorithm: concurrency, limit: 500}");
        assertThat(trial.meters.find("headgate.adaptive.limit").gauge()).isNull();
    }

    @Test
    void aRefusalIs503WithRetryAfterAndNoAnswerTellsAQuota() {
        start(", paths: [/*], limit: 1");
        assertThat(trial.get("/").headers()).isEmpty();
        Decision held = trial.headgate.tryAcquire("db");

        Trial.Response refused = trial.get("/");

        assertThat(refused.status()).isEqualTo(503);
        assertThat(refused.headers()).containsEntry("Retry-After", "1").doesNotContainKey("RateLimit");
        assertThat(refused.body()).contains("temporary-reduced-capacity", "db");
        assertThat(trial.headgate.tryAcquire("db").outcome()).isEqualTo(Outcome.UNAVAILABLE);
        held.close();
        assertThat(trial.get("/").status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reply: {body: busy} | 503 | busy
            fallback: cached    | 200 | stale
            """)
    void aReplyOrAFallbackAnswersInItsPlace(String field, int status, String body) {
        start(
                ", paths: [/*], limit: 1, " + field,
                builder -> builder.fallback("cached", rejection -> Reply.of(200, "text/plain", "stale")));
        trial.headgate.tryAcquire("db");

        assertThat(trial.get("/")).extracting("status", "body").containsExactly(status, body);
    }

    @Test
    void aQueueWaitsForAPermitAndEndsIn503() {
        start(", limit: 1, queue: 1s");
        Limits db = trial.headgate.limits("db");
        Decision held = db.tryAcquire();
        var second = db.tryAcquireAsync().toCompletableFuture();
        var third = db.tryAcquireAsync().toCompletableFuture();

        held.close();
        trial.clock.advance(Duration.ofSeconds(2));

        assertThat(Stream.of(second, third).map(wait -> wait.join().outcome()))
                .containsExactly(Outcome.ALLOWED, Outcome.UNAVAILABLE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                 | 500 | true
                                                 | 504 | true
                                                 | 404 | false
                                                 | 429 | false
                                                 | 501 | false
            , failureWhen: [{statuses: [429]}]   | 429 | true
            , failureWhen: [{statuses: [429]}]   | 500 | false
            """)
    void itClosesForTheServicesFailuresAloneAndReopensByItself(String field, int status, boolean closes) {
        start(", paths: [/*]" + (field == null ? "" : field));
        assertThat(answer(200)).isEqualTo(300);
        answer(status);

        assertThat(answer(status)).isBetween(closes ? 5 : 300, closes ? 13 : 300);

        assertThat(answer(200)).isGreaterThan(270);
        assertThat(answer(200)).isEqualTo(300);
    }

    @ParameterizedTest
    @ValueSource(strings = {"priority: {low: {headers: {tenant: bot}}}", "fairBy: tenant"})
    void nobodyBorrowsAPermitWhileItIsClosed(String field) {
        start(", paths: [/*], " + field);
        answer(500);
        int reached = 0;

        for (int i = 0; i < 600; i++) {
            trial.clock.advance(Duration.ofMillis(5));
            String tenant = i % 3 == 0 ? "ann" : "bot";
            reached += trial.send("GET", "/", 500, null, "tenant", tenant).status() == 500 ? 1 : 0;
        }

        assertThat(reached).isBetween(5, 13);
    }

    @Test
    void aRequestThatNeverReachedTheServiceIsNoProbeOfIt() {
        start(", paths: [/*]");
        answer(500);

        for (int i = 0; i < 10; i++) {
            trial.clock.advance(Duration.ofMillis(100));
            Visit visit = trial.headgate.http().begin(new Trial.Sent("GET", "/", Map.of(), trial.peer));
            assertThat(visit.decide(Phase.UNREACHED, null)).isNull();
            visit.finish(401);
        }

        assertThat(gauge("limit")).isLessThanOrEqualTo(1);
    }

    @Test
    void aProvidersNotFoundIsNoFailureInShadowModeEither() {
        start(", mode: shadow");
        var calls = new ProviderCalls(trial.headgate.limit("db"), Duration.ZERO);

        for (int i = 0; i < 100; i++) {
            var permit = calls.begin(null);
            trial.clock.advance(Duration.ofMillis(10));
            permit.answered(404, header -> null);
        }

        assertThat(gauge("limit")).isInfinite();
    }

    @Test
    void eachKeyHasALimitOfItsOwn() {
        start(", paths: [/*], by: [tenant]");
        assertThat(answer(500, "tenant", "broken")).isLessThan(60);
        assertThat(answer(200, "tenant", "well")).isEqualTo(300);
    }

    @Test
    void inShadowModeItOnlyCounts() {
        start(", paths: [/*], mode: shadow");
        assertThat(answer(500)).isEqualTo(300);
        assertThat(trial.meters
                        .get("headgate.shadow.rejections")
                        .functionCounter()
                        .count())
                .isGreaterThan(240);
    }

    @Test
    void callsThatAreTakenBackSayNothingAboutTheService() {
        start("");
        flood(1);
        trial.clock.advance(Duration.ofSeconds(1));
        double found = gauge("limit");

        for (int i = 0; i < 5000; i++) {
            trial.clock.advance(Duration.ofMillis(1));
            trial.headgate.tryAcquire("db").refund();
        }

        assertThat(gauge("limit")).isBetween(found, found + 1);
    }

    @RateLimit(algorithm = Algorithm.ADAPTIVE)
    static final class Reports {}

    @Test
    void anAnnotationNeedsNothingButTheAlgorithm() {
        trial = new Trial(history, "");
        var endpoint = trial.headgate.http().endpoint("Reports", Reports.class, List.of(), List.of());
        List<Integer> statuses = Stream.generate(() -> {
                    trial.clock.advance(Duration.ofMillis(10));
                    Visit visit = trial.headgate.http().begin(new Trial.Sent("GET", "/", Map.of(), trial.peer));
                    visit.reach(endpoint);
                    Reply reply = visit.decide();
                    int status = reply == null ? 500 : reply.status();
                    visit.finish(status);
                    return status;
                })
                .limit(100)
                .toList();

        assertThat(statuses).startsWith(500).contains(503);
    }

    @ParameterizedTest
    @ValueSource(strings = {"scope: global", "consistency: exact", "ban: 1m", "pace: 1s", "count: failures"})
    void aFieldThatCannotApplyIsAnError(String field) {
        assertThatThrownBy(() -> start(", " + field))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("line 1", field.split(":", 2)[0], "does not apply to adaptive");
    }
}
