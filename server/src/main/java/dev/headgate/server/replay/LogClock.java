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
    private final long firstSecond;
    private long nanos;

    LogClock(long firstSecond) {
        this.firstSecond = firstSecond;
    }

    /** Runs the next timer, at its own time, if that is no later than this second. */
    boolean runNext(long epochSecond) {
        Task next = timers.peek();
        if (next == null || next.due > nanosAt(epochSecond)) {
            return false;
        }
        nanos = Math.max(nanos, next.due);
        timers.remove().task.run();
        return true;
    }

    void jumpTo(long epochSecond) {
        nanos = Math.max(nanos, nanosAt(epochSecond));
    }

    /** Runs a sweep that is due to its end, with the time standing still. No request may be waiting. */
    void catchUp() {
        while (!timers.isEmpty() && timers.element().due <= nanos + SWEEP_STEP_NANOS) {
            timers.remove().task.run();
        }
    }

    private long nanosAt(long epochSecond) {
        return TimeUnit.SECONDS.toNanos(epochSecond - firstSecond);
    }

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public long epochMillis() {
        return TimeUnit.SECONDS.toMillis(firstSecond) + TimeUnit.NANOSECONDS.toMillis(nanos);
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
