package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripsTest {
    private static final long MILLI = 1_000_000;
    private static final long MINUTE = 60_000 * MILLI;

    private final RoundTrips trips = new RoundTrips();

    @Test
    void theBestIsForgottenAfterTwoMinutes() {
        trips.add(MILLI, 0);
        trips.add(80 * MILLI, MINUTE);
        assertThat(trips.best()).isEqualTo(MILLI);
        assertThat(trips.far()).isFalse();

        trips.add(90 * MILLI, 2 * MINUTE);
        assertThat(trips.best()).isEqualTo(80 * MILLI);
        assertThat(trips.far()).isTrue();
    }

    @Test
    void theRecentRoundTripRisesAtOnceAndFallsByHalves() {
        trips.add(10, 0);
        trips.add(100, 0);
        assertThat(trips.recent()).isEqualTo(100);

        trips.add(10, 0);
        assertThat(trips.recent()).isEqualTo(55);
    }

    @ParameterizedTest
    @CsvSource({"1, 0, false", "2, 200, true", "29, 200, true", "30, 3, true"})
    void aNodeThatMayOnlyLookFarIsProbedForLonger(long millis, int expectedProbes, boolean far) {
        int probes = 0;
        for (trips.add(millis * MILLI, 0); trips.inDoubt() && probes < 1_000; probes++) {
            trips.probing();
            trips.add(millis * MILLI, 0);
        }

        assertThat(probes).isEqualTo(expectedProbes);
        assertThat(trips.far()).isEqualTo(far);
    }
}
