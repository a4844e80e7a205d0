package dev.headgate.time;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A clock for tests. It stands still until it is advanced, and starts no thread: timers, such as those of queued
 * requests, run inside {@link #advance}.
 */
public final class FakeClock implements Clock {
    private record Timer(long dueNanos, long order, Runnable task) {}

    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos).thenComparingLong(Timer::order));
    private final long startMillis;
    private volatile long nanos;
    private long scheduled;

    /** Starts at the epoch, where every fixed window begins. */
    public FakeClock() {
        this(Instant.EPOCH);
    }

    /** Starts at the given wall time. */
    public FakeClock(Instant start) {
        startMillis = start.toEpochMilli();
    }

    /** Moves time forward, and runs each timer that falls due on the way at its own time. */
    public void advance(Duration duration) {
        if (duration.isNegative()) {
            throw new IllegalArgumentException("A clock cannot go back: " + duration);
        }
        long end = Math.addExact(nanos, duration.toNanos());
        for (Runnable task = next(end); task != null; task = next(end)) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable next(long end) {
        Timer first = timers.peek();
        if (first == null || first.dueNanos > end) {
            nanos = Math.max(nanos, end);
            return null;
        }
        nanos = Math.max(nanos, first.dueNanos);
        return timers.remove().task;
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public long epochMillis() {
        return startMillis + nanos / 1_000_000;
    }

    @Override
    public synchronized void schedule(long delayNanos, Runnable task) {
        timers.add(new Timer(nanos + Math.max(0, delayNanos), scheduled++, task));
    }

    @Override
    public void callBack(Runnable task) {
        task.run();
    }
}
