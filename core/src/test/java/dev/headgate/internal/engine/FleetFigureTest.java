package dev.headgate.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.decision.LimitEvent;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Marks;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTables;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;
import dev.headgate.time.FakeClock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** What thresholds make of the master's answers. */
class FleetFigureTest {
    private static final long DAY_MILLIS = 86_400_000;

    private final FakeClock clock = new FakeClock(Instant.parse("2027-01-19T00:00:00.100Z"));
    private final ResolvedRule rule = ResolvedRule.of(Rule.named("daily")
            .limit(100)
            .per("1d")
            .algorithm(Algorithm.FIXED_WINDOW)
            .thresholds("80%")
            .build());

    @Test
    void theLastPeriodsUsageReachesNoneAndAnOutageLosesNone() throws InterruptedException {
        BlockingQueue<LimitEvent> heard = new LinkedBlockingQueue<>();
        List<String> tokens = new CopyOnWriteArrayList<>();
        Marks failingOnce = marks -> {
            tokens.add(marks.get(0).token());
            return tokens.size() == 1
                    ? CompletableFuture.failedFuture(new IllegalStateException("no answer"))
                    : CompletableFuture.completedFuture(List.of(Marks.TAKEN));
        };
        var events = new Events(List.of(heard::add), null, clock, 100, null, failingOnce);
        events.start();
        try {
            Thresholds thresholds = events.thresholdsOf(rule);
            Counter counter = new KeyTables(clock, 100)
                    .create(Window.of(rule.algorithm(), rule.rate(), clock, () -> Alignment.of(clock)))
                    .counter("acme");
            counter.limit(100);
            counter.add(5, clock.nanos());

            assertThat(thresholds.reported(counter, new Figure(90, 1_900, DAY_MILLIS), clock.nanos()))
                    .as("a figure that holds yesterday's usage is of use")
                    .isFalse();
            for (int report = 0; report < 3; report++) {
                thresholds.reported(counter, new Figure(75, DAY_MILLIS, DAY_MILLIS), clock.nanos());
            }

            assertThat(heard.poll(1, TimeUnit.MINUTES))
                    .isInstanceOfSatisfying(
                            LimitEvent.ThresholdReached.class,
                            reached -> assertThat(reached.used()).isEqualTo(80));
        } finally {
            events.close();
        }
        assertThat(tokens).containsExactly(tokens.get(0), tokens.get(0));
    }
}
