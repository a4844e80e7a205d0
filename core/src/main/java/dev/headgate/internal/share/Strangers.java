package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * The new keys of one shard whose usage on other nodes is wanted before the next periodic report. A few go out at once.
 * Many wait to fill a batch, so that they cost the master no more calls than their periodic report would.
 */
final class Strangers {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int CALLS_WITHOUT_PAUSE = 3;

    /** Past this many, a key waits for its periodic report. */
    private static final int MOST = 10 * Batch.CAPACITY;

    private final Queue<Counter> counters = new ArrayDeque<>();
    private long paidUntil;

    /** Returns whether this changes when the next batch is due. */
    synchronized boolean add(Counter counter) {
        return counters.size() < MOST
                && counters.add(counter)
                && (counters.size() == 1 || counters.size() == Batch.CAPACITY);
    }

    /** Returns how long it is until a batch is due, or the largest {@code long} if there is nobody. */
    synchronized long nanosUntilDue(long now) {
        if (counters.isEmpty()) {
            return Long.MAX_VALUE;
        }
        return counters.size() >= Batch.CAPACITY ? 0 : Math.max(0, paidUntil - now);
    }

    void moveTo(Batch batch, long now) {
        long earliest = now - (CALLS_WITHOUT_PAUSE - 1) * PAUSE_NANOS;
        paidUntil = Math.min(now, Math.max(paidUntil, earliest)) + PAUSE_NANOS;
        // One at a time: a request takes this lock while it holds its counter's.
        for (int left = size(); left > 0 && !batch.full(); left--) {
            batch.addStranger(next());
        }
    }

    private synchronized int size() {
        return counters.size();
    }

    private synchronized Counter next() {
        return counters.remove();
    }

    synchronized void clear() {
        counters.clear();
    }
}
