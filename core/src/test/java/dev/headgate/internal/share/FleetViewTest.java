package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FleetViewTest extends NodeFixture {
    private final FleetView fleet = new FleetView(redis.build());

    @Test
    void theColdShareIsExactlyHalfOfTheLimitOverTheSplit() {
        for (int split = 1; split <= 10_000; split++) {
            fleet.split(split, 0);
            int parts = 2 * split;
            // A reciprocal errs first beside a large multiple.
            int multiple = Integer.MAX_VALUE / parts * parts;
            for (int limit : new int[] {0, parts - 1, parts, 1_000, multiple - 1, multiple, Integer.MAX_VALUE}) {
                assertThat(fleet.coldShare(limit))
                        .as("%d over %d", limit, split)
                        .isEqualTo(limit / parts);
            }
        }
    }

    @Test
    void thereIsNoColdShareBeforeJoiningOrAfterLeaving() {
        assertThat(fleet.coldShare(1_000)).isZero();

        fleet.split(5, 0);
        fleet.leave(1);
        fleet.split(5, 2);

        assertThat(fleet.coldShare(1_000)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 0", "3, 16", "51, 0"})
    void theToleranceIsSplitRoundingDownAndANodeAloneHasNone(int split, int part) {
        fleet.split(split, 0);

        assertThat(fleet.partOf(50)).isEqualTo(part);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, true", "1, 1, false", "80, 159, true", "80, 160, false"})
    void aFarNodeNeedsTwoRoundTripsToWait(long roundTripMillis, long waitMillis, boolean tooShort) {
        var roundTrips = new RoundTrips();
        roundTrips.add(roundTripMillis * MILLI, 0);
        fleet.distance(roundTrips);

        assertThat(fleet.tooShort(waitMillis * MILLI)).isEqualTo(tooShort);
    }
}
