package dev.headgate;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headgate.decision.LimitEvent;
import dev.headgate.decision.LimitEvent.Banned;
import dev.headgate.decision.LimitEvent.FellBack;
import dev.headgate.decision.LimitEvent.Rejected;
import dev.headgate.decision.LimitEvent.ShadowRejected;
import dev.headgate.decision.LimitEvent.ThresholdReached;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Reply;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EventsTest {
    private final Queue<LimitEvent> heard = new ConcurrentLinkedQueue<>();

    @TempDir
    Path history;

    @Test
    void aListenerHearsOfRejectionsShadowRejectionsFallbacksAndBans() {
        String rules = """
                {name: login, paths: [/login], limit: 1, per: 1m, by: [user], ban: 1h},
                {name: search, paths: [/search], limit: 0, per: 1m, by: [tenant, user], fallback: cached},
                {name: trial, paths: [/new], limit: 1, per: 1m, by: [user], mode: shadow}""";
        Instant now;
        try (var trial = new Trial(
                history,
                rules,
                builder -> builder.listener(heard::add)
                        .fallback("cached", rejection -> Reply.of(200, "text/plain", "old")))) {
            now = Instant.ofEpochMilli(trial.clock.epochMillis());
            for (String path : "/login /login /login /search /new /new".split(" ", -1)) {
                trial.get(path, "user", "ada", "tenant", "acme");
            }
        }

        assertThat(heard)
                .containsExactlyInAnyOrder(
                        new Banned(now, "login", "ada", ofHours(1)),
                        new Rejected(now, "login", "ada", Outcome.LIMITED, ofHours(1)),
                        new Rejected(now, "login", "ada", Outcome.LIMITED, ofHours(1)),
                        new Rejected(now, "search", "acme|ada", Outcome.LIMITED, ofMinutes(1)),
                        new FellBack(now, "search", "cached", "/search"),
                        new ShadowRejected(now, "trial", "ada"));
    }

    @Test
    void aStuckListenerHoldsNoRequestUpAndAFloodCrowdsOutNoBanOrThreshold() {
        var stuck = new CompletableFuture<Void>();
        var freed = new CompletableFuture<Void>();
        String rules = """
                {name: flood, limit: 0, per: 1m}, {name: plan, limit: 10, per: 1m, ban: 1h, thresholds: [80%]}""";
        try (var trial = new Trial(
                history,
                rules,
                builder -> builder.listener(event -> {
                    stuck.complete(null);
                    freed.join();
                    heard.add(event);
                }))) {
            trial.headgate.tryAcquire("flood");
            stuck.join();
            for (int i = 0; i < 25_000; i++) {
                trial.headgate.tryAcquire("flood");
            }
            for (int i = 0; i < 11; i++) {
                trial.headgate.tryAcquire("plan", "acme");
            }
            assertThat(dropped(trial, "rejection")).isEqualTo(15_001);
            assertThat(dropped(trial, "ban") + dropped(trial, "threshold")).isZero();

            freed.complete(null);
            await().pollDelay(Duration.ZERO).atMost(ofMinutes(1)).until(() -> heard.size() == 10_003);
        }

        assertThat(heard.stream().skip(1).limit(2).<Class<?>>map(Object::getClass))
                .containsExactlyInAnyOrder(Banned.class, ThresholdReached.class);
    }

    private static double dropped(Trial trial, String kind) {
        return trial.meters
                .get("headgate.events.dropped")
                .tag("kind", kind)
                .functionCounter()
                .count();
    }

    @Test
    void aListenerThatFailsIsCountedAndSilencesNoOther() {
        try (var trial = new Trial(
                history,
                "{name: none, limit: 0, per: 1m}",
                builder -> builder.listener(event -> {
                            Thread.currentThread().interrupt();
                            throw new AssertionError("thrown on purpose");
                        })
                        .listener(heard::add))) {
            for (int i = 0; i < 3; i++) {
                assertThat(trial.headgate.tryAcquire("none").outcome()).isEqualTo(Outcome.LIMITED);
            }
            await().pollDelay(Duration.ZERO).atMost(ofMinutes(1)).until(() -> heard.size() == 3);

            assertThat(trial.meters
                            .get("headgate.events.errors")
                            .functionCounter()
                            .count())
                    .isEqualTo(3);
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(it -> it.getName().equals("headgate-events"));
    }

    @Test
    void aRejectionMarksItsOwnObservationAlsoWhenItEndsUnderAnother() {
        var registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(context -> true);
        String rules = "{name: one, limit: 1, algorithm: concurrency}";
        try (var trial = new Trial(history, rules, builder -> builder.observations(registry))) {
            Limit limit = trial.headgate.limit("one");
            Observation allowed = observe(registry, () -> limit.tryAcquire("k"));
            Observation refused = observe(registry, () -> limit.tryAcquire("k"));
            Observation waited = observe(registry, () -> limit.acquireAsync("k", ofSeconds(1)));
            Observation bystander = observe(registry, () -> trial.clock.advance(ofSeconds(2)));

            for (Observation marked : new Observation[] {refused, waited}) {
                assertThat(marked.getContext().getHighCardinalityKeyValues())
                        .extracting(pair -> pair.getKey() + "=" + pair.getValue())
                        .containsExactly("headgate.outcome=limited", "headgate.rule=one");
            }
            assertThat(allowed.getContext().getAllKeyValues()).isEmpty();
            assertThat(bystander.getContext().getAllKeyValues()).isEmpty();
            assertThat(limit.tryAcquire("k").allowed())
                    .as("with no observation")
                    .isFalse();
        }
    }

    private static Observation observe(ObservationRegistry registry, Runnable work) {
        Observation observation = Observation.start("work", registry);
        observation.scoped(work);
        return observation;
    }
}
