package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.share.Outlook.Supply;
import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.internal.share.Report.Terms;
import dev.headgate.internal.window.Counter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutlookTest extends NodeFixture {
    @BeforeEach
    void start() {
        join();
    }

    /** The answer, at once, to a node that keeps 100, needs 110 and wants 200. */
    private Outlook outlook(int cost, Grant grant) {
        var ask = new Ask(100, 110, 110, 200, 0, cost, 0, false, List.of());
        var terms = new Terms(1_000, 60_000, 50, false, false, false, false);
        var entry = new Entry(KEY, 1, terms, List.of(), false, null, ask, false);
        return Outlook.of(counter(KEY).window(), entry, grant, now(), now(), node.fleet);
    }

    private Outlook full(int cost, long fullMillis, long overMillis) {
        return outlook(cost, new Grant(100, true, Sharing.BY_NEED, fullMillis, overMillis, fullMillis));
    }

    private boolean refuses(Outlook outlook, int cost) {
        return outlook.full(counter(KEY), cost, now(), now(), false, 3 * SECOND);
    }

    @ParameterizedTest
    @CsvSource({
        "200, BY_NEED, 0, OPEN",
        "110, BY_NEED, 0, SCARCE",
        "100, BY_NEED, 3000, PENDING",
        "100, BY_NEED, 3001, STUCK",
        "200, FAIR, 0, CONTENDED"
    })
    void aGrantSaysWhetherMoreCanComeInTime(int share, Sharing sharing, long retryMillis, Supply supply) {
        assertThat(outlook(1, new Grant(share, true, sharing, 0, 0, retryMillis))
                        .supply())
                .isEqualTo(supply);
    }

    @Test
    void aFullWindowRefusesNothingCheaperAndLapsesByItself() {
        Outlook outlook = full(5, 10_000, 10_000);

        assertThat(IntStream.of(4, 5, 6).filter(cost -> refuses(outlook, cost))).containsExactly(5, 6);
        pass(10 * SECOND);
        assertThat(refuses(outlook, 5)).isFalse();
    }

    @Test
    void aHigherLimitOrANoticeOfRoomVoidsIt() {
        Outlook outlook = full(1, 10_000, 10_000);
        Counter counter = counter(KEY);

        assertThat(refuses(outlook.fullUntil(counter, 0), 1)).isFalse();
        counter.limit(1_001);
        assertThat(outlook.full(counter, 1, now(), now(), false, 3 * SECOND)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"3000, -1, false", "3000, 3000, true", "3001, -1, true"})
    void roomThatReturnsWithinMaxWaitIsAwaitedUnlessTheClientIsOverItsLimit(long full, long over, boolean refused) {
        assertThat(refuses(full(1, full, over), 1)).isEqualTo(refused);
    }

    @ParameterizedTest
    @CsvSource({"1, 10", "101, 16", "1000, 60"})
    void whatADearerRequestLacksComesAtAnEvenPace(int cost, long seconds) {
        assertThat(full(1, 10_000, 10_000).nanosUntilRoom(counter(KEY), cost, now()))
                .isEqualTo(seconds * SECOND);
    }
}
