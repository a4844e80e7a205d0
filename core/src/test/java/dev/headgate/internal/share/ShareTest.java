package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.internal.share.Report.Terms;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShareTest extends NodeFixture {
    private final Share share = new Share();
    private final FleetView fleet = new FleetView(redis.build());

    /** Answers a report that kept the whole share, with a lease of 30 s. */
    private void grant(int amount, boolean covered, long sentAt) {
        var ask = new Ask(share.held(1_000), 0, 0, amount, 0, 1, 0, false, List.of());
        var terms = new Terms(1_000, 60_000, 50, false, false, false, false);
        var entry = new Entry(KEY, 1, terms, List.of(), false, null, ask, false);
        share.accept(entry, new Grant(amount, covered, Sharing.BY_NEED, 0, 0, 0), sentAt, 30 * SECOND);
    }

    @ParameterizedTest
    @CsvSource({"1000, 300", "2000, 300", "500, 150", "999, 299", "0, 0"})
    void aLoweredLimitShrinksTheShareInProportionAndARaisedOneLeavesIt(int limit, int held) {
        grant(300, true, 0);

        assertThat(share.held(limit)).isEqualTo(held);
    }

    @Test
    void aLeaseRunsFromTheSendingOfItsReport() {
        grant(300, true, SECOND);

        assertThat(share.leased(1_000, 31 * SECOND - 1)).isEqualTo(300);
        assertThat(share.leased(1_000, 31 * SECOND)).isZero();
        assertThat(share.held(1_000)).as("kept for an outage").isEqualTo(300);
    }

    @ParameterizedTest
    @CsvSource({"true, 3", "false, 7"})
    void aGrantCoversOnlyTheDebtThatItsReportStated(boolean covered, int left) {
        share.spend(4, Verdict.OWE);
        share.report(104);
        share.spend(3, Verdict.OWE);

        grant(104, covered, 0);

        assertThat(share.owed()).isEqualTo(left);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 10, false, true",
        "7, 3, false, true",
        "7, 4, false, false",
        "0, 11, true, true",
        "1, 11, true, false"
    })
    void onlyAHastyRequestWithNoDebtMayPassTheOverdraft(int owed, int cost, boolean hasty, boolean may) {
        share.spend(owed, Verdict.OWE);

        assertThat(share.mayOwe(cost, owed, 10, hasty, fleet)).isEqualTo(may);
    }

    @Test
    void aBusyKeyMayNotOweAfterTheSplitChangesUntilAGrantClearsIt() {
        fleet.split(5, SECOND);
        share.recall(100, 1_000, 2 * SECOND, 10 * SECOND);
        assertThat(share.mayOwe(1, 0, 10, false, fleet)).isTrue();

        fleet.split(4, 3 * SECOND);
        assertThat(share.mayOwe(1, 0, 10, false, fleet)).isFalse();

        grant(100, true, 4 * SECOND);
        assertThat(share.mayOwe(1, 0, 10, false, fleet)).isTrue();
    }
}
