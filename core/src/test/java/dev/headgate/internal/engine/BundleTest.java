package dev.headgate.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BundleTest {
    private final FakeClock clock = new FakeClock();
    private final Engine engine = new Engine(Settings.defaults(), clock, null);
    private final Limiter rows =
            engine.limiter(Rule.named("rows").limit(10).per("1m").by("user").build());
    private final Bundle batch = new Bundle();

    @Test
    void oneRuleChargesEachKeyItsOwnCost() {
        batch.add(rows, "alice", 3);
        batch.add(rows, "bob", Limiter.RULE_COST);
        Decision decision = batch.decideAsync().join();

        assertThat(decision.allowed()).isTrue();
        assertThat(batch.status(0, decision).quota().remaining()).isEqualTo(7);
        assertThat(batch.status(1, decision).quota().remaining()).isEqualTo(9);
    }

    @Test
    void callsOnOneKeyAddUp() {
        batch.add(rows, "alice", 4);
        batch.add(rows, "alice", 5);

        assertThat(batch.decideAsync().join().allowed()).isTrue();
        assertThat(rows.quota("alice").remaining()).isEqualTo(1);
    }

    @Test
    void callsThatFitOnlySinglyAreRefusedTogether() {
        batch.add(rows, "alice", 6);
        batch.add(rows, "alice", 6);

        assertThat(batch.decideAsync().join().allowed()).isFalse();
        assertThat(rows.quota("alice").remaining()).isEqualTo(10);
    }

    @Test
    void hugeCostsDoNotWrapAround() {
        batch.add(rows, "alice", Integer.MAX_VALUE);
        batch.add(rows, "alice", Integer.MAX_VALUE);

        assertThat(batch.decideAsync().join().allowed()).isFalse();
    }

    @Test
    void aRefusalChargesNothingAndNamesEveryCallThatDoesNotFit() {
        rows.acquire("bob", 10);
        rows.acquire("carol", 10);
        clock.advance(Duration.ofSeconds(20));
        batch.add(rows, "alice", 1);
        batch.add(rows, "bob", 1);
        batch.add(rows, "carol", 1);
        Decision decision = batch.decideAsync().join();

        assertThat(batch.status(0, decision).fits()).isTrue();
        assertThat(batch.status(1, decision).fits()).isFalse();
        assertThat(batch.status(1, decision).quota().resetAfter()).isEqualTo(decision.retryAfter());
        assertThat(batch.status(2, decision).fits()).isFalse();
        assertThat(rows.quota("alice").remaining()).isEqualTo(10);
    }

    @Test
    void aPacedRuleAddsUpUnderBothOfItsCounters() {
        Limiter paced = engine.limiter(
                Rule.named("paced").limit(60).per("1m").pace("10s").by("user").build());
        batch.add(paced, "alice", 6);
        batch.add(paced, "alice", 6);

        assertThat(batch.decideAsync().join().rejectedBy())
                .isEqualTo(paced.rule().paced());
    }

    @Test
    void closingReleasesThePermitsOfEveryCall() {
        Limiter slots = engine.limiter(Rule.named("slots")
                .limit(2)
                .algorithm(Algorithm.CONCURRENCY)
                .by("user")
                .build());
        batch.add(slots, "alice", 1);
        batch.add(slots, "alice", 1);
        Decision decision = batch.decideAsync().join();
        assertThat(slots.quota("alice").remaining()).isZero();

        decision.close();
        assertThat(slots.quota("alice").remaining()).isEqualTo(2);
    }
}
