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
    private final Engine engine = Caller.engine(Settings.defaults(), clock);
    private final Caller rows =
            Caller.of(engine, Rule.named("rows").limit(10).per("1m").by("user").build());
    private final Bundle bundle = new Bundle();

    @Test
    void oneRuleChargesEachKeyItsOwnCost() {
        bundle.add(rows.chain(), "alice", 3);
        bundle.add(rows.chain(), "bob", Chain.RULE_COST);
        Decision decision = bundle.decide(Patience.AS_RULED).join();

        assertThat(decision.allowed()).isTrue();
        assertThat(bundle.result(0, 1).quota().remaining()).isEqualTo(7);
        assertThat(bundle.result(1, 2).quota().remaining()).isEqualTo(9);
    }

    @Test
    void callsOnOneKeyAddUp() {
        bundle.add(rows.chain(), "alice", 4);
        bundle.add(rows.chain(), "alice", 5);

        assertThat(bundle.decide(Patience.AS_RULED).join().allowed()).isTrue();
        assertThat(rows.quota("alice").remaining()).isEqualTo(1);
    }

    @Test
    void callsThatFitOnlySinglyAreRefusedTogether() {
        bundle.add(rows.chain(), "alice", 6);
        bundle.add(rows.chain(), "alice", 6);

        assertThat(bundle.decide(Patience.AS_RULED).join().allowed()).isFalse();
        assertThat(rows.quota("alice").remaining()).isEqualTo(10);
    }

    @Test
    void hugeCostsDoNotWrapAround() {
        bundle.add(rows.chain(), "alice", Integer.MAX_VALUE);
        bundle.add(rows.chain(), "alice", Integer.MAX_VALUE);

        assertThat(bundle.decide(Patience.AS_RULED).join().allowed()).isFalse();
    }

    @Test
    void aRefusalChargesNothingAndNamesEveryCallThatDoesNotFit() {
        rows.acquire("bob", 10);
        rows.acquire("carol", 10);
        clock.advance(Duration.ofSeconds(20));
        bundle.add(rows.chain(), "alice", 1);
        bundle.add(rows.chain(), "bob", 1);
        bundle.add(rows.chain(), "carol", 1);
        Decision decision = bundle.decide(Patience.AS_RULED).join();

        assertThat(bundle.result(0, 1).fits()).isTrue();
        assertThat(bundle.result(1, 2).fits()).isFalse();
        assertThat(bundle.result(1, 2).quota().resetAfter()).isEqualTo(decision.retryAfter());
        assertThat(bundle.result(2, 3).fits()).isFalse();
        assertThat(rows.quota("alice").remaining()).isEqualTo(10);
    }

    @Test
    void aPacedRuleAddsUpUnderBothOfItsCounters() {
        Caller paced = Caller.of(
                engine,
                Rule.named("paced").limit(60).per("1m").pace("10s").by("user").build());
        bundle.add(paced.chain(), "alice", 6);
        bundle.add(paced.chain(), "alice", 6);

        assertThat(bundle.decide(Patience.AS_RULED).join().rejectedBy().name()).isEqualTo("paced:pace");
    }

    @Test
    void closingReleasesThePermitsOfEveryCall() {
        Caller slots = Caller.of(
                engine,
                Rule.named("slots")
                        .limit(2)
                        .algorithm(Algorithm.CONCURRENCY)
                        .by("user")
                        .build());
        bundle.add(slots.chain(), "alice", 1);
        bundle.add(slots.chain(), "alice", 1);
        Decision decision = bundle.decide(Patience.AS_RULED).join();
        assertThat(slots.quota("alice").remaining()).isZero();

        decision.close();
        assertThat(slots.quota("alice").remaining()).isEqualTo(2);
    }
}
