package dev.headgate.server.replay;

import dev.headgate.time.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.TimeUnit;

/**
 * The log's time. Timers are not run as it passes, as a FakeClock runs them: the engine would sweep all keys every
 * few seconds of the log, and a month would take hours. They run on time only while a request waits in a queue.
 */
final class LogClock implements Clock {
    /** Longer than the pauses within a sweep, and shorter than those between two. */
    private static final long SWEEP_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private record Task(long due, Runnable task) {}

    private final PriorityQueue<Task> timers = new PriorityQueue<>(Comparator.comparingLong(Task::due));
    private final long origin;
    private long nanos;

    LogClock(long firstEpochNanos) {
        this.origin = firstEpochNanos - firstEpochNanos % TimeUnit.SECONDS.toNanos(1);
    }

    /** Runs the next timer, at its own time, if that is no later than this time. */
    boolean runNext(long epochNanos) {
        Task next = timers.peek();
        if (next == null || next.due > epochNanos - origin) {
            return false;
        }
        nanos = Math.max(nanos, next.due);
        timers.remove().task.run();
        return true;
    }

    void jumpTo(long epochNanos) {
        nanos = Math.max(nanos, epochNanos - origin);
    }

    /** Runs a sweep that is due to its end, with the time standing still. No request may be waiting. */
    void catchUp() {
        while (!timers.isEmpty() && timers.element().due <= nanos + SWEEP_STEP_NANOS) {
            timers.remove().task.run();
        }
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public long epochMillis() {
        return TimeUnit.NANOSECONDS.toMillis(origin + nanos);
    }

    @Override
    public void schedule(long delayNanos, Runnable task) {
        timers.add(new Task(nanos + Math.max(0, delayNanos), task));
    }

    @Override
    public void callBack(Runnable task) {
        task.run();
    }
}
