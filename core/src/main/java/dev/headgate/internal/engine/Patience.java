package dev.headgate.internal.engine;

import dev.headgate.internal.share.Verdict;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How long a caller may wait.
 *
 * @param queueNanos in a queue; negative for as long as the rule says
 * @param longestNanos for anything at all
 */
public record Patience(long queueNanos, long longestNanos) {
    private static final long LONGEST_NANOS = TimeUnit.DAYS.toNanos(366);

    public static final Patience AS_RULED = new Patience(-1, LONGEST_NANOS);

    public static Patience inQueueFor(Duration wait) {
        return new Patience(nanos(wait), LONGEST_NANOS);
    }

    public static Patience endingIn(Duration time) {
        return new Patience(-1, nanos(time));
    }

    private static long nanos(Duration time) {
        return Math.clamp(TimeUnit.NANOSECONDS.convert(time), 0, LONGEST_NANOS);
    }

    boolean waitsAt(Charge obstacle) {
        return obstacle.verdict == Verdict.WAIT || inQueue(obstacle) > 0;
    }

    /** Returns how long a request may wait for its turn behind this obstacle. */
    long inQueue(Charge obstacle) {
        long nanos = queueNanos >= 0
                ? queueNanos
                : Math.max(obstacle.limiter.queueNanos, obstacle.awaitsOthers() ? Unsettled.WAIT_NANOS : 0);
        boolean hopeless = nanos == 0
                || obstacle.banned()
                || (obstacle.paused() && obstacle.nanos > nanos)
                || obstacle.verdict == Verdict.UNAVAILABLE
                || obstacle.cost > obstacle.allowance.capacity();
        return hopeless ? 0 : Math.min(nanos, longestNanos);
    }
}
