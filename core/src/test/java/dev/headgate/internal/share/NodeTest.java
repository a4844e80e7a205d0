package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.health.Health.State;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.window.Usage;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodeTest extends NodeFixture {
    @BeforeEach
    void start() {
        join();
    }

    @Test
    void theBreakerOpensAfterThreeSlowCallsAndAHeartbeatClosesIt() {
        master.silent = true;
        request(101);

        // Each call is slow after 200 ms, and the next follows 50 ms later.
        pass(699 * MILLI);
        assertThat(node.state()).isEqualTo(State.CONNECTED);
        pass(301 * MILLI);
        assertThat(node.state()).isEqualTo(State.DISCONNECTED);

        master.silent = false;
        pass(SECOND);
        assertThat(node.state()).isEqualTo(State.CONNECTED);
    }

    @Test
    void aSlotThatMovesIsAwaitedForTwoIntervalsWhileNoRequestNeedsIt() {
        master.moving = true;
        request(3);

        // The first heartbeat is due in four seconds.
        pass(13 * SECOND);
        assertThat(node.health().failedCalls()).isZero();
        assertThat(node.health().problems()).isEmpty();
        pass(2 * SECOND);
        assertThat(node.state()).isEqualTo(State.DISCONNECTED);
        assertThat(node.health().problems()).containsExactly("The slot moves");
    }

    @Test
    void aSlotThatMovesLeavesAWaitingRequestToOnFailureInTime() {
        master.moving = true;
        Request waiting = request(150);

        pass(1_900 * MILLI);
        assertThat(waiting.verdict).isEqualTo(Verdict.WAIT);
        pass(600 * MILLI);
        assertThat(waiting.verdict.admits()).isTrue();
    }

    @Test
    void callsThatFailTogetherCountOnce() {
        master.silent = true;
        // Enough keys for two reports, which join the heartbeat that is due.
        IntStream.range(0, 400).forEach(key -> request("user" + key, 1));
        pass(4 * SECOND + 100 * MILLI);
        master.silent = false;

        for (int i = 0; i < 200; i++) {
            pass(10 * MILLI);
            assertThat(node.state()).isEqualTo(State.CONNECTED);
        }
        assertThat(node.health().failedCalls()).isGreaterThanOrEqualTo(3);
    }

    @Test
    void aLostReportIsMadeGoodByTheNextWhichStatesAllUsage() {
        master.reportsToLose = 1;
        request(3);
        pass(30 * SECOND);
        request(2);
        pass(20 * SECOND);

        assertThat(master.entries())
                .extracting(
                        entry -> entry.usage().stream().mapToInt(Usage::count).sum())
                .containsExactly(3, 3, 5);
    }

    @Test
    void aRecallWithdrawsTheColdShareAndIsAnsweredAtOnceWithTheUsage() {
        request(3);
        master.grants = ask -> ScriptedMaster.grant(ask.keep(), 0);

        master.publish(Notice.Type.RECALL, name(KEY), 60_000);

        assertThat(master.reports).hasSize(1);
        assertThat(master.reports.get(0).sender().position()).isEqualTo(1);
        Entry answer = master.entries().get(0);
        assertThat(answer.usage()).extracting(Usage::count).containsExactly(3);
        assertThat(shares.share(counter(KEY), now()))
                .isEqualTo(answer.ask().keep())
                .isBetween(3, 99);
    }

    @Test
    void aRecallHoldsForKeysNotSeenYetUntilItLapses() {
        master.publish(Notice.Type.RECALL, name("bob"), 10_000);
        master.publish(Notice.Type.RECALL, name("cat"), 10_000);

        assertThat(request("bob", 1).verdict).isEqualTo(Verdict.WAIT);
        assertThat(request(KEY, 1).verdict).isEqualTo(Verdict.SPEND);
        pass(10 * SECOND);
        assertThat(request("cat", 100).verdict).isEqualTo(Verdict.SPEND);
    }

    @Test
    void aBanLocksOutKnownAndNewKeysUntilAReset() {
        request(1);
        master.publish(Notice.Type.BAN, name(KEY), 10_000);
        master.publish(Notice.Type.BAN, name("bob"), 10_000);
        request("bob", 0);

        // Less the half of a round trip that the notice took.
        assertThat(List.of(counter(KEY).blockedNanos(now()), counter("bob").blockedNanos(now())))
                .containsOnly(10 * SECOND - MILLI / 2);

        master.publish(Notice.Type.RESET, name(KEY), 30_000);
        request(0);
        assertThat(counter(KEY).blockedNanos(now())).isZero();
        assertThat(counter(KEY).used()).isZero();
    }

    @Test
    void aGapInTheNoticesIsFetchedAndObeyedInOrder() {
        request(1);
        master.store(Notice.Type.BAN, name(KEY), 10_000);
        master.publish(Notice.Type.RECALL, name("bob"), 10_000);
        assertThat(node.notes.of("api").recalled("bob", now())).isFalse();

        pass(100 * MILLI);

        assertThat(counter(KEY).blockedNanos(now())).isPositive();
        assertThat(node.notes.of("api").recalled("bob", now())).isTrue();
    }
}
