package dev.headgate.server.service;

import static dev.headgate.server.Envoy.descriptor;
import static dev.headgate.server.Envoy.hits;
import static dev.headgate.server.Envoy.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnknownFieldSet;
import dev.headgate.Headgate;
import dev.headgate.server.Envoy;
import dev.headgate.server.Wire;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.type.v3.RateLimitUnit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Envoy checks a budget before a request, and with apply_on_stream_done charges it after the response. */
class BudgetsTest {
    private final Resources resources = new Resources();
    private final FakeClock clock = new FakeClock();

    @AfterEach
    void stop() {
        resources.close();
    }

    private Envoy start(String fields) {
        return resources.add(new Envoy("""
                rules:
                  - {name: tokens, limit: 1000, per: 1m, by: [user], %s}
                  - {name: team, limit: 5000, per: 1m, by: [tenant]}
                """.formatted(fields), clock));
    }

    /** Returns how many of so many requests were let in. */
    private static int serve(Envoy envoy, int requests, long check, long cost) {
        int served = 0;
        for (int i = 0; i < requests; i++) {
            if (envoy.passes("ai", hits(check, "user=ada"))) {
                served++;
                envoy.passes("ai", hits(cost, "user=ada"));
            }
        }
        return served;
    }

    @ParameterizedTest
    @ValueSource(strings = {"sliding-window", "fixed-window", "token-bucket"})
    void aChargeThatDoesNotFitCountsAndStopsTheNextRequest(String algorithm) {
        Envoy envoy = start("algorithm: " + algorithm);

        assertThat(serve(envoy, 10, 0, 300)).isEqualTo(4);
        clock.advance(Duration.ofMinutes(2));
        assertThat(serve(envoy, 10, 0, 1500)).isEqualTo(1);
    }

    @Test
    void aCheckCostsNothingAndIsRefusedWithNothingLeft() {
        Envoy envoy = start("");
        assertThat(serve(envoy, 1, 0, 999)).isEqualTo(1);
        for (int i = 0; i < 3; i++) {
            RateLimitResponse check = envoy.call(request("ai", hits(0, "user=ada")));
            assertThat(check.getStatuses(0).getLimitRemaining()).isEqualTo(1);
            assertThat(check.toString()).contains("r=1;");
        }
        assertThat(serve(envoy, 5, 0, 1)).isEqualTo(1);
        clock.advance(Duration.ofSeconds(20));
        RateLimitResponse refusal = envoy.call(request("ai", hits(0, "user=ada"), descriptor("tenant=acme")));

        assertThat(refusal.getOverallCode()).isEqualTo(Code.OVER_LIMIT);
        assertThat(refusal.getResponseHeadersToAddList())
                .anyMatch(header -> header.getKey().equals("Retry-After")
                        && header.getValue().equals("40"));
        assertThat(refusal.getStatuses(1).getLimitRemaining()).isEqualTo(5000);
    }

    @Test
    void streamsThatEndAfterOneBudgetIsSpentAreChargedToAll() {
        Envoy envoy = start("");
        assertThat(envoy.passes("ai", hits(0, "user=ada"), hits(0, "tenant=acme")))
                .isTrue();
        for (int i = 0; i < 3; i++) {
            envoy.call(request("ai", descriptor("user=ada"), descriptor("tenant=acme"))
                    .setHitsAddend(800));
        }

        assertThat(envoy.service.headgate().quota("team", "acme").remaining()).isEqualTo(2600);
    }

    @Test
    void aConvertedRuleAndAnOwnLimitAlsoCountAfterACheckOfOneHit() {
        Envoy envoy = start("algorithm: fixed-window, envoy: {domain: ai, descriptor: {key: user, as: user}}");
        var own = hits(1500, "user=bob");
        own.getLimitBuilder().setRequestsPerUnit(1000).setUnit(RateLimitUnit.DAY);
        envoy.passes("ai", own);

        assertThat(serve(envoy, 10, 1, 300)).isEqualTo(4);
        assertThat(envoy.passes("ai", own.clearHitsAddend())).isFalse();
    }

    @Test
    void aClientThatRetriesACostKnownBeforehandGetsBackIn() {
        Envoy envoy = start("");
        int admitted = 0;
        for (int second = 0; second < 170; second += 5) {
            admitted += envoy.passes("ai", hits(300, "user=ada")) ? 1 : 0;
            clock.advance(Duration.ofSeconds(5));
        }

        assertThat(admitted).isEqualTo(9);
    }

    @Test
    void aBudgetInShadowModeCountsTheChecksThatItWouldRefuse() {
        Envoy envoy = start("mode: shadow");

        assertThat(serve(envoy, 10, 0, 300)).isEqualTo(10);
        assertThat(Wire.get(envoy.service.port(), "/metrics").body()).containsPattern("shadow.*\"tokens\".* 6.0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "per: 1m",
                "per: 1m, algorithm: fixed-window",
                "per: 100d, algorithm: token-bucket",
                "calendar: day"
            })
    void negativeHitsAreGivenBackDownToNothingUsed(String window) {
        Envoy envoy =
                resources.add(new Envoy("rules: [{name: tokens, limit: 1000, by: [user], " + window + "}]", clock));
        var negative = UnknownFieldSet.newBuilder()
                .addField(4, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                .build();
        for (long cost : new long[] {600, 400}) {
            assertThat(envoy.passes("ai", hits(cost, "user=ada"))).isTrue();
            clock.advance(Duration.ofSeconds(10));
        }

        assertThat(envoy.passes("ai", hits(700, "user=ada").setUnknownFields(negative)))
                .isTrue();
        assertThat(envoy.service.headgate().quota("tokens", "ada").remaining()).isEqualTo(700);
        assertThat(envoy.passes("ai", hits(5000, "user=ada").setUnknownFields(negative)))
                .isTrue();
        assertThat(envoy.passes("ai", hits(1000, "user=ada"))).isTrue();
        assertThat(envoy.passes("ai", descriptor("user=ada"))).isFalse();
    }

    @Test
    void aKeysPageHasTheLimitThatItsDescriptorBrought() {
        Envoy envoy = start("");
        var own = descriptor("user=bob");
        own.getLimitBuilder().setRequestsPerUnit(10).setUnit(RateLimitUnit.MINUTE);
        envoy.passes("ai", own);
        var operations = envoy.service.headgate().operations();

        for (int look = 0; look < 2; look++) {
            assertThat(operations.usage("envoy-limit:minute", "ai|user=bob").limit())
                    .isEqualTo(10);
        }
        assertThat(operations.usage("envoy-limit:minute", "ai|user=eve").toString())
                .contains("comes with its calls");
    }

    @Test
    void aStreamThatWasCheckedBeforeARestartIsChargedAfterIt(@TempDir Path history) {
        Supplier<Envoy> server = () -> new Envoy(Headgate.builder()
                .configText("rules: [{name: tokens, limit: 1000, per: 1d, by: [user]}]")
                .settings(settings -> settings.history(history))
                .clock(clock));
        try (Envoy before = server.get()) {
            assertThat(before.passes("ai", hits(0, "user=ada"))).isTrue();
        }
        Envoy after = resources.add(server.get());
        after.passes("ai", hits(1200, "user=ada"));

        assertThat(after.service.headgate().operations().usage("tokens", "ada").used())
                .isEqualTo(1200);
    }

    @Test
    void aSingleCheckDoesNotMakeARuleABudgetForGood() {
        Envoy envoy = start("");
        envoy.passes("ai", hits(0, "user=bob"));
        clock.advance(Duration.ofHours(2));
        envoy.passes("ai", hits(1200, "user=ada"));
        clock.advance(Duration.ofSeconds(3));

        assertThat(envoy.passes("ai", hits(0, "user=ada"))).isTrue();
    }

    @Test
    void aFarServerThatGetsOnlyChecksStopsForOneThatGetsOnlyCharges() {
        String yaml = """
                redis: {master: '%s', namespace: budgets, slowCall: 20s, reportInterval: 100ms}
                rules: [{name: tokens, limit: 1000, per: 10m, by: [user]}]
                """;
        RedisServer redis = resources.add(RedisServer.start());
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ofMillis(60)));
        Envoy charged = resources.add(new Envoy(Headgate.builder().configText(yaml.formatted(redis.uri()))));
        Envoy checked = resources.add(new Envoy(Headgate.builder().configText(yaml.formatted(path.uri()))));
        List<String> users = IntStream.range(0, 5).mapToObj(i -> "user=" + i).toList();

        // Checks go on while the charges spread, and some charges end within the tolerance.
        for (int i = 0; i < users.size(); i++) {
            assertThat(checked.passes("ai", hits(0, users.get(i)))).isTrue();
            charged.passes("ai", hits(1001 + 20 * i, users.get(i)));
            users.forEach(user -> checked.passes("ai", hits(0, user)));
        }
        Poll.until(
                "all checks are refused", () -> users.stream().noneMatch(user -> checked.passes("ai", hits(0, user))));
        Poll.until(
                "the last charge is counted once",
                () -> checked.service
                                .headgate()
                                .operations()
                                .usage("tokens", "4")
                                .used()
                        == 1081);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 60})
    void chargesAndOwnLimitsAtOneServerHoldAtAnother(int roundTripMillis) {
        String yaml = """
                redis: {master: '%s', namespace: budgets, slowCall: 20s, reportInterval: 100ms}
                rules: [{name: tokens, limit: 1000, per: 10m, by: [user]}]
                """;
        RedisServer redis = resources.add(RedisServer.start());
        DelayProxy path = resources.add(DelayProxy.start(redis.port(), Duration.ofMillis(roundTripMillis)));
        Envoy one = resources.add(new Envoy(Headgate.builder().configText(yaml.formatted(redis.uri()))));
        Envoy other = resources.add(new Envoy(Headgate.builder().configText(yaml.formatted(path.uri()))));
        var own = descriptor("user=bob");
        own.getLimitBuilder().setRequestsPerUnit(10).setUnit(RateLimitUnit.YEAR);

        assertThat(other.passes("ai", hits(0, "user=ada"))).isTrue();
        assertThat(serve(one, 3, 0, 1200)).isEqualTo(1);
        Poll.until("the other server refuses the check", () -> !other.passes("ai", hits(0, "user=ada")));
        int admitted = 0;
        for (int i = 0; i < 20; i++) {
            admitted += (i % 2 == 0 ? one : other).passes("ai", own) ? 1 : 0;
        }
        assertThat(admitted).isBetween(9, 10);
    }
}
