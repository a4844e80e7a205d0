package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.By;
import dev.headgate.decision.Decision;
import dev.headgate.health.Health;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import dev.headgate.time.FakeClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeadgateTest {
    private static final String CONFIG = """
            rules:
              - {name: site, limit: 120, per: 1m}
              - {name: tenant, limit: 5, per: 1m, by: tenant, overrides: {plans: {pro: 8}}}
              - {name: user, limit: 3, per: 1m, by: user}
              - {name: pair, limit: 1, per: 1m, by: [tenant, user], overrides: {keys: {"a|b": 2}}}
              - {name: export, limit: 1, algorithm: concurrency, by: user}
              - {name: trial, limit: 1, per: 1m, mode: shadow}
            """;

    private final FakeClock clock = new FakeClock();
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final Headgate headgate =
            Headgate.builder().configText(CONFIG).clock(clock).metrics(registry).build();

    @AfterEach
    void close() {
        headgate.close();
    }

    @Test
    void sixteenThreadsGetExactlyTheLimit() throws Exception {
        var pool = Executors.newFixedThreadPool(16);
        Callable<Long> caller = () -> admitted(50, () -> headgate.tryAcquire("site"));
        long admitted = 0;
        for (var result : pool.invokeAll(Stream.generate(() -> caller).limit(16).toList())) {
            admitted += result.get();
        }
        pool.shutdown();
        assertThat(admitted).isEqualTo(120);
        assertThat(headgate.health().state()).isEqualTo(Health.State.ALONE);
    }

    @Test
    void eachKeyHasItsOwnQuotaWhichCanBeReadAndReset() {
        assertThat(headgate.tryAcquire("user", "ann", 2).allowed()).isTrue();
        assertThat(headgate.tryAcquire("user", "ann", 2).allowed()).isFalse();
        assertThat(headgate.quota("user", "ann").remaining()).isEqualTo(1);
        assertThat(headgate.quota("user", "bob").remaining()).isEqualTo(3);
        assertThat(headgate.reset("user", "ann")).isCompleted();
        assertThat(admitted(9, () -> headgate.tryAcquire("user", "ann"))).isEqualTo(3);
        assertThatIllegalArgumentException().isThrownBy(() -> headgate.tryAcquire("user", "ann", -1));
    }

    @Test
    void compositeKeysMeetTheirOverridesAndDoNotRunTogether() {
        assertThat(admitted(9, () -> headgate.tryAcquire("pair", List.of("a", "b"))))
                .isEqualTo(2);
        assertThat(headgate.tryAcquire("pair", List.of("x|y", "z")).allowed()).isTrue();
        assertThat(headgate.tryAcquire("pair", List.of("x", "y|z")).allowed()).isTrue();
    }

    @Test
    void severalRulesAreChargedTogetherOrNotAtAll() {
        Limits api = headgate.limits("site", "tenant", "user");
        assertThat(api.dimensions()).containsExactly(By.TENANT, By.PLAN, By.USER);
        assertThat(admitted(50, () -> api.tryAcquire("acme", null, "ann"))).isEqualTo(3);
        assertThat(headgate.quota("site").remaining()).isEqualTo(117);
        assertThat(admitted(50, () -> api.tryAcquire("acme", null, "bob"))).isEqualTo(2);
        Limits reordered = api.by(By.USER, By.TENANT, By.PLAN);
        assertThat(admitted(50, () -> reordered.tryAcquire("cat", "acme", "pro")))
                .isEqualTo(3);
        assertThatIllegalArgumentException().isThrownBy(() -> api.tryAcquire("acme"));
        assertThatThrownBy(() -> api.by(By.USER)).hasMessageContaining("rule 'tenant': by: needs 'tenant'");
    }

    @Test
    void aWaitEndsWithAPermitOrAtItsTimeout() {
        Decision first = headgate.acquire("export", "ann", Duration.ofSeconds(1));
        CompletableFuture<Decision> second =
                headgate.acquireAsync("export", "ann", Duration.ofSeconds(5)).toCompletableFuture();
        CompletableFuture<Decision> third =
                headgate.acquireAsync("export", "ann", Duration.ofSeconds(5)).toCompletableFuture();
        assertThat(second).isNotDone();
        first.close();
        clock.advance(Duration.ofSeconds(1));
        assertThat(second).isCompletedWithValueMatching(Decision::allowed);
        assertThat(third).isNotDone();
        clock.advance(Duration.ofSeconds(5));
        assertThat(third).isCompletedWithValueMatching(decision -> !decision.allowed());
    }

    @Test
    void handlesFollowAChangedLimitAndKeepTheUsage() {
        Limit user = headgate.limit("user");
        Limits both = headgate.limits("site", "user");
        assertThat(admitted(9, () -> user.tryAcquire("ann"))).isEqualTo(3);
        change(LayeredRules.Layer.LIVE, "{name: user, limit: 5}");
        assertThat(admitted(9, () -> user.tryAcquire("ann"))).isEqualTo(2);
        change(LayeredRules.Layer.LIVE, "{name: user, limit: 6}");
        assertThat(admitted(9, () -> both.tryAcquire("ann"))).isEqualTo(1);
    }

    @Test
    void aChangeCannotBreakCallsThatAreInUse() {
        Limits both = headgate.limits("site", "user");
        assertThatThrownBy(() -> change(LayeredRules.Layer.FILE, "")).hasMessageContaining("calls it by name");
        assertThatThrownBy(() -> change(LayeredRules.Layer.LIVE, "{name: user, by: [user, device]}"))
                .hasMessageContaining("needs 'device'");
        assertThat(admitted(9, () -> both.tryAcquire("ann"))).isEqualTo(3);
    }

    @Test
    void metersCountByRuleAndGoOnClose() {
        assertThat(decisions("user", "allowed")).isZero();
        admitted(10, () -> headgate.tryAcquire("user", "ann"));
        assertThat(admitted(4, () -> headgate.tryAcquire("trial"))).isEqualTo(4);
        Headgate.builder().configText(CONFIG).metrics(registry).build().close();
        assertThat(decisions("user", "allowed")).isEqualTo(3);
        assertThat(decisions("user", "rejected")).isEqualTo(7);
        assertThat(registry.get("headgate.shadow.rejections")
                        .tag("rule", "trial")
                        .functionCounter()
                        .count())
                .isEqualTo(3);
        headgate.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void aStartThatFailsLeavesNoMeterBehind() {
        var strict = new SimpleMeterRegistry();
        strict.config().onMeterAdded(meter -> {
            if (meter.getId().getName().equals("headgate.rules.version")) {
                strict.remove(meter);
                throw new IllegalArgumentException("refused");
            }
        });

        assertThatThrownBy(Headgate.builder().configText(CONFIG).metrics(strict)::build)
                .hasMessage("refused");
        assertThat(strict.getMeters()).isEmpty();
    }

    @Test
    void anUnknownRuleIsAnErrorThatSuggestsAKnownOne() {
        assertThatThrownBy(() -> headgate.tryAcquire("usr", "ann"))
                .isInstanceOf(ConfigException.class)
                .hasMessage("no rule is named 'usr'; did you mean 'user'?");
    }

    @Test
    void anUndefinedDimensionStopsStartUpWithItsPlace() {
        Headgate.Builder builder = Headgate.builder().configText("""
                rules:
                  - paths: /*
                    limit: 1
                    per: 1s
                    by: tenant
                """);
        assertThatThrownBy(builder::build)
                .hasMessageContainingAll("line 5", "by: the dimension 'tenant' is not defined");
        try (Headgate defined = builder.dimension(By.TENANT, "header:X-Tenant").build()) {
            assertThat(defined.rules().all()).hasSize(1);
        }
    }

    @Test
    void codeReplacesTheFilesSettingsAndTheFileOverridesTheCodesRules() {
        Headgate.Builder builder = Headgate.builder()
                .region("us")
                .rule(Rule.named("search").limit(1).per("1h").build())
                .configText("{region: eu, maxKeys: 77, rules: [{name: search, limit: 9}]}");
        try (Headgate built = builder.build()) {
            assertThat(built.settings().region()).isEqualTo("us");
            assertThat(built.settings().maxKeys()).isEqualTo(77);
            assertThat(built.limit("search").rule())
                    .isEqualTo(Rule.named("search").limit(9).per("1h").build());
        }
    }

    @Test
    void redisWithoutItsModuleStopsStartUp() {
        assertThatThrownBy(Headgate.builder().configText("redis: {master: 'redis://127.0.0.1:1', namespace: n}")::build)
                .hasMessageContaining("headgate-redis-sync is not on the class path");
    }

    private void change(LayeredRules.Layer layer, String rules) {
        RequestLimiter.of(headgate.http())
                .engine()
                .book()
                .replace(
                        layer,
                        ConfigFile.parse("rules: [" + rules + "]", "change").rules());
    }

    private double decisions(String rule, String outcome) {
        return registry.get("headgate.decisions")
                .tags("rule", rule, "outcome", outcome)
                .functionCounter()
                .count();
    }

    private static long admitted(int calls, Supplier<Decision> call) {
        return IntStream.range(0, calls).filter(i -> call.get().allowed()).count();
    }

    @Test
    void withoutRedisTheFilesSettingsForItNeedNotBeComplete(@TempDir Path folder) throws IOException {
        String yaml =
                "redis: {master: '${NO_SUCH_REDIS_URL}', namespace: shop}\nrules: [{name: r, limit: %d, per: 1m}]";
        Path file = Files.writeString(folder.resolve("headgate.yaml"), yaml.formatted(1));
        try (Headgate alone = Headgate.builder()
                .config(file.toString())
                .redis(null)
                .metrics(new SimpleMeterRegistry())
                .build()) {
            Files.writeString(file, yaml.formatted(2));

            Awaitility.await().until(() -> alone.limit("r").rule().limit() == 2);
            assertThat(alone.operations().problems()).isEmpty();
        }
    }
}
