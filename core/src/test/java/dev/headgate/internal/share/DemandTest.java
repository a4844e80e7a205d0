package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemandTest extends NodeFixture {
    private Demand demand;

    @BeforeEach
    void start() {
        join();
        demand = new Demand(now());
    }

    private void arrive(int requests, long gapNanos) {
        for (int i = 0; i < requests; i++) {
            pass(gapNanos);
            demand.admit(counter(KEY), 1, now());
            demand.sample(now(), 60 * SECOND);
        }
    }

    private double perSecondAfter(long silenceNanos) {
        pass(silenceNanos);
        demand.sample(now(), 60 * SECOND);
        return demand.expected(SECOND);
    }

    @Test
    void theEstimateFollowsTheRateUpAndDown() {
        arrive(100, 100 * MILLI);
        assertThat(perSecondAfter(0)).isBetween(9.0, 11.0);

        arrive(150, 10 * MILLI);
        assertThat(perSecondAfter(0)).isBetween(90.0, 110.0);

        assertThat(perSecondAfter(10 * SECOND)).isLessThanOrEqualTo(0.5);
    }

    @ParameterizedTest
    @CsvSource({"1, 1000, 10000", "1000, 4.9, 5.1"})
    void aBurstCountsAtOnceUnlessSilenceHasFollowed(long silenceMillis, double least, double most) {
        arrive(100, 100 * MILLI);
        IntStream.range(0, 10).forEach(i -> demand.admit(counter(KEY), 1, now()));

        assertThat(perSecondAfter(silenceMillis * MILLI)).isBetween(least, most);
    }

    @Test
    void aFewRequestsInQuickSuccessionDoNotAskForTheWholeLimit() {
        arrive(3, MILLI);

        assertThat(demand.expected(5 * SECOND)).isGreaterThan(1_000);
        assertThat(demand.shareFor(counter(KEY), 5 * SECOND, 0, now())).isBetween(3, 30);
    }

    @ParameterizedTest
    @CsvSource({"10, 899, true, false", "10, 900, false, true", "1000, 2000, false, false", "1000, 2000, true, true"})
    void aPauseRestartsTheEstimateIfChanceCannotExplainIt(long gap, long silence, boolean briefly, boolean restarts) {
        arrive(50, gap * MILLI);
        pass(silence * MILLI);

        assertThat(demand.restartIfPaused(briefly, now())).isEqualTo(restarts);
        assertThat(demand.expected(SECOND) == 0).isEqualTo(restarts);
    }

    @Test
    void refusedRequestsCountAsArrivalsForAWindowAndAWait() {
        request(30);
        demand.turnUp(counter(KEY), 5, now());

        int room = counter(KEY).limit() - 35;
        assertThat(demand.spent(counter(KEY), null, room, 1, 3 * SECOND, now())).isFalse();
        assertThat(demand.spent(counter(KEY), null, room + 1, 1, 3 * SECOND, now()))
                .isTrue();
        assertThat(counter(KEY).used()).isEqualTo(30);
        assertThat(demand.late()).isTrue();

        pass(64 * SECOND);
        assertThat(demand.arrivals(3 * SECOND, now())).isEmpty();
        assertThat(demand.late()).isFalse();
    }
}
