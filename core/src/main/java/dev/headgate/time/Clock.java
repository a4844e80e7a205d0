package dev.headgate.time;

/** All the time that a limiter knows, and all the threads that it uses. */
public interface Clock {
    /** Returns a new clock on the system's time. Closing the limiter stops its threads. */
    static Clock system() {
        return new SystemClock();
    }

    /** Returns monotonic time, which is never negative. */
    long nanos();

    /** Returns {@link #nanos} as it was a moment ago, where that is cheaper to read. */
    default long recentNanos() {
        return nanos();
    }

    /** Returns the latest true time at which {@link #recentNanos} can have answered {@code recentNanos}. */
    default long latestNanos(long recentNanos) {
        return recentNanos;
    }

    /** Returns how far {@link #recentNanos} can be behind just now, unless the process pauses. */
    default long lagNanos() {
        return 0;
    }

    /** Returns wall time. It only aligns fixed windows. */
    long epochMillis();

    /** Runs a short task after a delay. Tasks run one at a time, in the order in which they fall due. */
    void schedule(long delayNanos, Runnable task);

    /** Runs the application's code, which may block, where it cannot hold up scheduled tasks. */
    void callBack(Runnable task);

    /** Stops the clock's threads, if it has any. */
    default void close() {}
}
