package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.OnFailure;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LadderTest extends NodeFixture {
    @Test
    void theColdShareNeedsNoMasterAndTheNextRequestWaitsForATopUp() {
        join();

        assertThat(burst(100)).allMatch(Verdict::admits);
        Request next = request(1);
        assertThat(next.verdict).isEqualTo(Verdict.WAIT);
        pass(MILLI);

        assertThat(next.verdict).isEqualTo(Verdict.SPEND);
        assertThat(master.entries().get(0).ask().need()).isEqualTo(101);
    }

    @Test
    void aKeyKnownToBeFullIsRefusedWithNoMessageUntilRoomReturns() {
        join();
        master.grants = ask -> new Grant(0, true, Sharing.BY_NEED, 20_000, 20_000, 20_000);
        request(100);
        Request first = request(1);
        pass(SECOND);
        master.reports.clear();

        Request second = request(1);
        pass(SECOND);

        assertThat(List.of(first.verdict, second.verdict)).containsOnly(Verdict.FULL);
        assertThat(second.retryNanos).isBetween(19 * SECOND, 19 * SECOND + 10 * MILLI);
        assertThat(master.reports).isEmpty();
        master.grants = ask -> ScriptedMaster.grant(0, 50);
        pass(second.retryNanos);
        assertThat(request(1).verdict).isEqualTo(Verdict.WAIT);
    }

    @Test
    void aFarNodeOwesItsPartOfTheToleranceBeforeItWaits() {
        master.roundTrip = Duration.ofMillis(80);
        join();
        request(100);

        assertThat(burst(10)).containsOnly(Verdict.OWE);
        assertThat(request(1).verdict).isEqualTo(Verdict.WAIT);
        pass(0);
        assertThat(master.entries().get(0).ask().owed()).isEqualTo(10);
    }

    @Test
    void aNodeThatMayNotWaitOverdrawsAndThenRefuses() {
        redis.maxWait(Duration.ZERO);
        join();
        request(100);

        assertThat(burst(10)).containsOnly(Verdict.OVERDRAW);
        assertThat(request(1).verdict).isEqualTo(Verdict.EMPTY);
    }

    @Test
    void anExactRuleHasNeitherColdShareNorOverdraft() {
        master.roundTrip = Duration.ofMillis(80);
        join(perMinute.consistency(Consistency.EXACT));

        Request first = request(1);
        assertThat(first.verdict).isEqualTo(Verdict.WAIT);
        pass(80 * MILLI);

        assertThat(first.verdict).isEqualTo(Verdict.SPEND);
        assertThat(request(1).verdict).isEqualTo(Verdict.WAIT);
    }

    @Test
    void aCheapRequestDoesNotPassADearOneThatWaits() {
        join();
        master.grants = ask -> ScriptedMaster.grant(150, 50);
        Request dear = request(150);
        Request cheap = request(1);

        pass(MILLI);

        assertThat(List.of(dear.verdict, cheap.verdict)).containsExactly(Verdict.SPEND, Verdict.WAIT);
    }

    @ParameterizedTest
    @CsvSource({"LOCAL, 200, SPEND", "LOCAL, 201, EMPTY", "ALLOW, 201, SPEND", "DENY, 200, UNAVAILABLE"})
    void onFailureDecidesARequestThatGetsNoAnswer(OnFailure policy, int total, Verdict expected) {
        join(perMinute.onFailure(policy));
        master.silent = true;
        request(50);

        Request request = request(total - 50);
        assertThat(request.verdict).isEqualTo(Verdict.WAIT);
        pass(2 * SECOND);

        assertThat(request.verdict).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"-60000, UNAVAILABLE", "1000, OVERLOADED"})
    void whileTheMasterAnswersAWaitInVainBlamesOnlyAClientAtItsLimit(long overMillis, Verdict expected) {
        join(perMinute.onFailure(OnFailure.ALLOW));
        master.grants = ask -> new Grant(0, true, Sharing.BY_NEED, 0, overMillis, 50);
        Request request = request(101);

        pass(3 * SECOND - 1);
        assertThat(request.verdict).isEqualTo(Verdict.WAIT);
        pass(1);

        assertThat(request.verdict).isEqualTo(expected);
    }
}
