package dev.headgate.internal.engine;

import dev.headgate.internal.share.Verdict;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How a caller may wait.
 *
 * @param queueNanos how long in a queue; negative for as long as the rule says
 * @param longestNanos how long for anything at all
 * @param pooled whether a blocked thread belongs to a container, which needs it for other clients
 */
record Patience(long queueNanos, long longestNanos, boolean pooled) {
    private static final long LONGEST_NANOS = TimeUnit.DAYS.toNanos(366);

    static final Patience AS_RULED = new Patience(-1, LONGEST_NANOS, false);
    static final Patience OF_A_CONTAINER = new Patience(-1, LONGEST_NANOS, true);

    static Patience inQueueFor(Duration wait) {
        return new Patience(nanos(wait), LONGEST_NANOS, false);
    }

    static Patience endingIn(Duration time) {
        return new Patience(-1, nanos(time), false);
    }

    private static long nanos(Duration time) {
        return Math.max(0, Math.min(LONGEST_NANOS, TimeUnit.NANOSECONDS.convert(time)));
    }

    /** Whether this thread is one of a container's pool. A virtual thread is nobody's loss. */
    boolean takesPooledThread() {
        return pooled && !Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    }

    /** Returns how long a request may wait for its turn behind this obstacle. */
    long inQueue(Charge obstacle) {
        long nanos = queueNanos < 0 ? obstacle.limiter.queueNanos : queueNanos;
        boolean hopeless = nanos == 0
                || obstacle.banned
                || obstacle.verdict == Verdict.UNAVAILABLE
                || obstacle.cost > obstacle.allowance.capacity();
        return hopeless ? 0 : Math.min(nanos, longestNanos);
    }
}
