package dev.headgate;

import static dev.headgate.annotations.Priority.CRITICAL;
import static dev.headgate.annotations.Priority.LOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import dev.headgate.decision.Decision;
import dev.headgate.rule.ConfigException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code priority} and {@code fairBy} beside the rest of a rule: live changes, resets, kept usage and waits. */
class RankedRuleTest {
    @TempDir
    Path history;

    private Trial trial;

    @AfterEach
    void close() {
        if (trial != null) {
            trial.close();
        }
    }

    private Limit start(String fields) {
        trial = new Trial(
                history, "{name: r, " + fields + "}", builder -> builder.settings(all -> all.maxBlockedThreads(4)));
        return trial.headgate.limit("r");
    }

    private static long admitted(Limit limit, int calls) {
        return Stream.generate(limit::tryAcquire)
                .limit(calls)
                .filter(Decision::allowed)
                .count();
    }

    /** In each round, one caller calls once and the other several times. Returns how many of each were admitted. */
    private List<Long> rounds(int rounds, Duration each, Limit light, Limit heavy, int times) {
        long ofLight = 0;
        long ofHeavy = 0;
        for (int i = 0; i < rounds * times; i++) {
            ofLight += i % times == 0 ? admitted(light, 1) : 0;
            ofHeavy += admitted(heavy, 1);
            trial.clock.advance(each.dividedBy(times));
        }
        return List.of(ofLight, ofHeavy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"concurrency", "adaptive"})
    void permitsAndWaitersOutlastEveryLiveChange(String algorithm) {
        Limit limit = start("limit: 4, queue: 1h, algorithm: " + algorithm);
        Queue<Decision> held = new ArrayDeque<>();
        List<CompletableFuture<Void>> waits = new ArrayList<>();
        for (String fields :
                List.of("priority: on", "priority: on, fairBy: tenant", "fairBy: user", "limit: 4", "priority: on")) {
            for (Limit caller : List.of(limit, limit.withPriority(LOW), limit.forTenant("a"), limit.forTenant("b"))) {
                for (int i = 0; i < 2; i++) {
                    waits.add(caller.acquireAsync(List.of(), 1, Duration.ofHours(1))
                            .thenAccept(held::add)
                            .toCompletableFuture());
                }
            }
            trial.publish("{name: r, " + fields + "}");
            for (int i = 0; i < 3; i++) {
                held.remove().close();
                trial.clock.advance(Duration.ofMillis(60));
                assertThat(held).hasSize(4).allMatch(Decision::allowed);
            }
            assertThat(trial.meters.find("headgate.priority.decisions").meters())
                    .hasSize(fields.contains("priority") ? 9 : 0);
        }

        while (!held.isEmpty()) {
            held.remove().close();
            trial.clock.advance(Duration.ofMillis(60));
        }

        assertThat(waits).allMatch(CompletableFuture::isDone);
        assertThat(limit.quota().remaining()).isEqualTo(4);
    }

    @Test
    void noRoomIsKeptForAClassThatALiveChangeHasEnded() {
        Limit limit = start("limit: 600, per: 1m, priority: on, fairBy: tenant");
        Limit critical = limit.withPriority(CRITICAL);
        rounds(900, Duration.ofMillis(200), critical, limit, 4);

        trial.publish("{name: r, priority: off}");

        rounds(200, Duration.ofMillis(200), critical, limit, 4);
        assertThat(limit.quota().remaining()).isLessThan(20);
    }

    @Test
    void aResetForgetsWhatTheTenantsHaveUsed() {
        Limit limit = start("limit: 100, per: 1m, fairBy: tenant");
        rounds(120, Duration.ofSeconds(1), limit.forTenant("light"), limit.forTenant("heavy"), 5);

        var _ = limit.reset();

        assertThat(admitted(limit.forTenant("heavy"), 101)).isEqualTo(100);
    }

    @Test
    @Timeout(value = 20, threadMode = SEPARATE_THREAD) // reading the ledger for a tenant would spin on the key's lock
    void aWindowWhoseUsageIsKeptIsDividedToo() {
        Limit limit = start("limit: 200, per: 64m, fairBy: tenant");
        Limit light = limit.forTenant("light");
        rounds(32, Duration.ofMinutes(2), light, limit.forTenant("heavy"), 20);

        List<Long> served = rounds(32, Duration.ofMinutes(2), light, limit.forTenant("new"), 20);

        assertThat(served.get(0)).isGreaterThan(28);
        assertThat(served.get(1)).isGreaterThan(100);
    }

    @Test
    void aQueueMovesOnAfterItsFirstHasTurnedHeavy() {
        Limit limit = start("limit: 10, per: 1s, fairBy: tenant");
        assertThat(admitted(limit.forTenant("b"), 8) + admitted(limit.forTenant("a"), 2))
                .isEqualTo(10);
        assertThat(admitted(limit.forTenant("b"), 10)).isZero();
        List<CompletableFuture<Decision>> waits = ("ab" + "a".repeat(18))
                .chars()
                .mapToObj(tenant -> limit.forTenant(Character.toString(tenant))
                        .acquireAsync(List.of(), 1, Duration.ofMinutes(1))
                        .toCompletableFuture())
                .toList();

        trial.clock.advance(Duration.ofMillis(1_200));

        assertThat(waits).filteredOn(CompletableFuture::isDone).hasSizeGreaterThan(5);
    }

    @Test
    void aHigherClassTakesTheLastThreadThatMayWait() throws Exception {
        Decision held = start(
                        "paths: [/*], limit: 1, algorithm: concurrency, queue: 1h, priority: {low: {paths: [/low]}}")
                .tryAcquire();
        List<FutureTask<Integer>> answers = new ArrayList<>();
        for (String path : List.of("/low", "/low", "/low", "/normal")) {
            var answer = new FutureTask<>(() -> trial.get(path).status());
            var thread = new Thread(answer);
            thread.start();
            while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
                Thread.sleep(1);
            }
            answers.add(answer);
        }

        held.close();
        trial.clock.advance(Duration.ofMillis(1));

        assertThat(answers.get(3).get(30, TimeUnit.SECONDS)).isEqualTo(200);
        assertThat(answers.get(2).get(30, TimeUnit.SECONDS)).isEqualTo(503);
    }

    @Test
    void aTenantInThePathMustBeInEachPath() {
        assertThatThrownBy(() -> start("paths: ['/{shop}/*'], limit: 1, per: 1s, fairBy: 'path:tenant'"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("fairBy", "needs {tenant}");
    }
}
