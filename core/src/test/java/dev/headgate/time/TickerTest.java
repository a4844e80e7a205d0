package dev.headgate.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.config.Settings;
import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Caller;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TickerTest {
    private static final long SECOND = 1_000_000_000;

    private final List<Runnable> started = new ArrayList<>();
    private long now = SECOND;
    private final Ticker ticker = new Ticker(() -> now, started::add);

    @Test
    void cachingStartsOnlyUnderHeavyUse() {
        for (int i = 0; i < 5 * Ticker.BUSY_READS; i++) {
            now += 100_000;
            assertThat(ticker.read()).isEqualTo(now);
            assertThat(ticker.latest(now)).isEqualTo(now);
        }
        assertThat(started).isEmpty();
        for (int i = 0; i < 5 * Ticker.BUSY_READS; i++) {
            ticker.read();
        }
        assertThat(started).hasSize(1);
    }

    @Test
    void aStampIsNeverLaterThanTheTruthNorItsBoundEarlier() {
        Random random = new Random(1);
        List<long[]> readings = new ArrayList<>();
        for (int tick = 0; tick < 4 * Stalls.KEPT; tick++) {
            ticker.beginTick();
            now += random.nextBoolean() ? Ticker.TICK_NANOS : random.nextLong(10 * SECOND);
            readings.add(new long[] {ticker.read(), now});
            assertThat(ticker.latest(ticker.read())).isGreaterThanOrEqualTo(now);
            ticker.endTick();
            now += random.nextInt(3) * 1000L;
        }
        assertThat(readings).allMatch(read -> read[0] <= read[1] && ticker.latest(read[0]) >= read[1]);
    }

    @Test
    void aPunctualTickCostsOnlyItsSlack() {
        tickFor(10 * SECOND);
        long stamp = now;
        tickFor(Ticker.TICK_NANOS);
        tickFor(10 * SECOND);
        assertThat(ticker.latest(stamp)).isEqualTo(stamp + Ticker.SLACK_NANOS);
    }

    @Test
    void admissionsRightAfterALongPauseCountForAWholeWindow() {
        Caller limiter = twoPerMinute();
        ticker.beginTick();
        now += 50 * SECOND;
        assertThat(List.of(call(limiter), call(limiter))).allMatch(Decision::allowed);
        long admittedAt = now;
        ticker.endTick();
        while (!call(limiter).allowed()) {
            tickFor(SECOND / 10);
        }
        assertThat(now - admittedAt).isBetween(60 * SECOND, 61 * SECOND);
    }

    @Test
    void aRetryOnTimeSucceedsThoughTheCachedTimeLags() {
        Caller limiter = twoPerMinute();
        ticker.beginTick();
        call(limiter);
        call(limiter);
        long retryAt = now + call(limiter).retryAfter().toNanos();
        ticker.endTick();
        now = retryAt - Ticker.TICK_NANOS;
        ticker.beginTick();
        now = retryAt;
        assertThat(call(limiter).allowed()).isTrue();
    }

    private void tickFor(long nanos) {
        ticker.beginTick();
        now += nanos;
        ticker.endTick();
    }

    private static Decision call(Caller limiter) {
        return limiter.acquire("", 1);
    }

    private Caller twoPerMinute() {
        Clock clock = new Clock() {
            private final FakeClock timers = new FakeClock();

            @Override
            public long nanos() {
                return now;
            }

            @Override
            public long recentNanos() {
                return ticker.read();
            }

            @Override
            public long latestNanos(long recentNanos) {
                return ticker.latest(recentNanos);
            }

            @Override
            public long lagNanos() {
                return ticker.lag();
            }

            @Override
            public long epochMillis() {
                return 0;
            }

            @Override
            public void schedule(long delayNanos, Runnable task) {
                timers.schedule(delayNanos, task);
            }

            @Override
            public void callBack(Runnable task) {
                task.run();
            }
        };
        return Caller.of(
                Caller.engine(Settings.defaults(), clock),
                Rule.named("r").limit(2).per("1m").build());
    }
}
