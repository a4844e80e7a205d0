package dev.headgate.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.Limit;
import dev.headgate.annotations.Priority;
import dev.headgate.decision.Decision;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An adaptive rule before workers that take about 20 ms, offered three times what they can do after a quiet start. */
class AdaptivePriorityTest {
    private static final long SERVICE_NANOS = 20_000_000;
    private static final long QUIET_NANOS = 5 * World.SECOND;
    private static final long END_NANOS = 45 * World.SECOND;
    private static final long PERIOD_NANOS = 10 * World.SECOND;

    private final FakeClock clock = new FakeClock();
    private final long startedAt = clock.nanos();
    private final SplittableRandom random = new SplittableRandom(3);
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private final int[] sent = new int[2];
    private final int[] timely = new int[2];
    private int admitted;
    private int idle;
    private long pauseNanos;

    @ParameterizedTest
    @CsvSource({"4, priority, 0.999", "12, priority, 0.999", "100, priority, 0.999", "12, fairBy, 0.99"})
    void aFifthOfTheCapacityIsServedAndTheRestIsUsed(int workers, String field, double served) {
        double used = run(workers, field);

        assertThat((double) admitted / sent[0]).isGreaterThanOrEqualTo(served);
        assertThat(used).isGreaterThan(0.93);
    }

    @ParameterizedTest
    @CsvSource({
        "4, priority, 200, 0.999",
        "12, priority, 100, 0.999",
        "12, priority, 300, 0.999",
        "12, priority, 700, 0.999",
        "100, priority, 300, 0.999",
        "12, fairBy, 300, 0.99"
    })
    void whatPilesUpInAPauseOfTheProcessIsServed(int workers, String field, int pauseMillis, double served) {
        pauseNanos = Duration.ofMillis(pauseMillis).toNanos();

        double used = run(workers, field);

        assertThat((double) admitted / sent[0]).isGreaterThanOrEqualTo(served);
        assertThat(used).isGreaterThan(0.85);
    }

    /** Returns the part of the capacity that gave timely answers. */
    private double run(int workers, String field) {
        idle = workers;
        double capacity = (double) workers * World.SECOND / SERVICE_NANOS;
        String rule =
                "rules: [{name: r, algorithm: adaptive, " + field + (field.equals("fairBy") ? ": tenant}]" : ": on}]");
        try (Headgate headgate =
                Headgate.builder().configText(rule).clock(clock).build()) {
            Limit limit = headgate.limit("r");
            send(limit.withPriority(Priority.CRITICAL).forTenant("light"), 0, capacity / 5, capacity / 5);
            send(limit.forTenant("heavy"), 1, 0.3 * capacity, 2.8 * capacity);
            clock.advance(Duration.ofNanos(END_NANOS + World.SECOND));
        }
        return (timely[0] + timely[1]) / capacity * World.SECOND / (END_NANOS - QUIET_NANOS);
    }

    private void send(Limit limit, int kind, double quietRate, double rate) {
        long askedAt = clock.nanos();
        if (askedAt - startedAt >= END_NANOS) {
            return;
        }
        int counts = askedAt - startedAt >= QUIET_NANOS ? 1 : 0;
        double gap = -Math.log(1 - random.nextDouble()) / (counts == 1 ? rate : quietRate);
        clock.schedule((long) (gap * World.SECOND), () -> send(limit, kind, quietRate, rate));
        sent[kind] += counts;
        afterAnyPause(() -> ask(limit, kind, counts, askedAt));
    }

    private void ask(Limit limit, int kind, int counts, long askedAt) {
        Decision decision = limit.tryAcquire();
        if (decision.allowed()) {
            admitted += kind == 0 ? counts : 0;
            backlog.add(() -> {
                timely[kind] += clock.nanos() - askedAt <= 10 * SERVICE_NANOS ? counts : 0;
                decision.complete(true);
            });
            work();
        }
    }

    private void work() {
        if (idle > 0 && !backlog.isEmpty()) {
            idle--;
            Runnable end = backlog.remove();
            Runnable finish = () -> {
                idle++;
                end.run();
                work();
            };
            clock.schedule((long) (SERVICE_NANOS * random.nextDouble(0.8, 1.2)), () -> afterAnyPause(finish));
        }
    }

    /** The process stands still at the end of every ten seconds, as for a collection. */
    private void afterAnyPause(Runnable task) {
        long left = PERIOD_NANOS - Math.floorMod(clock.nanos() - startedAt, PERIOD_NANOS);
        if (left < pauseNanos) {
            clock.schedule(left, task);
        } else {
            task.run();
        }
    }
}
