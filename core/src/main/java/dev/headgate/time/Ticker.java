package dev.headgate.time;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/**
 * Caches the time while it is read more than 500,000 times a second, because a clock read costs as much as the rest
 * of a decision. Below that rate, waking a thread for each tick would cost more than it saves.
 *
 * <p>A stale time is harmless for expiring old admissions, but not for stamping new ones: after a ten-second pause,
 * requests that run before the ticker would be stamped ten seconds early and leave their window too soon. So the
 * ticker records each time that it was late, and {@link #latest} turns a stamp into a bound on the true time.
 */
final class Ticker {
    static final long TICK_NANOS = 1_000_000;
    static final long SLACK_NANOS = 2 * TICK_NANOS;
    static final int BUSY_READS = 1024;
    private static final long BUSY_NANOS = 2_000_000;
    private static final int TICKS_PER_RUN = 2_000;
    private static final long OFF = -1;

    private final LongSupplier precise;
    private final Executor executor;
    private final AtomicBoolean running = new AtomicBoolean();
    private volatile boolean stopped;
    private volatile long cached = OFF;
    /** The tick whose end is not on record yet. */
    private volatile long openTick = Long.MAX_VALUE;

    private volatile long firstTick = Long.MAX_VALUE;
    private volatile long lastTickEnd = OFF;
    private volatile Stalls stalls = Stalls.NONE;

    // Unsynchronized: a lost update only delays the start of caching.
    private int reads;
    private long readsSince;

    Ticker(LongSupplier precise, Executor executor) {
        this.precise = precise;
        this.executor = executor;
    }

    long read() {
        long now = cached;
        return now != OFF ? now : readPrecisely();
    }

    private long readPrecisely() {
        long now = precise.getAsLong();
        if (++reads % BUSY_READS == 0) {
            if (now - readsSince < BUSY_NANOS && !stopped && running.compareAndSet(false, true)) {
                executor.execute(this::run);
            }
            readsSince = now;
        }
        return now;
    }

    long lag() {
        return cached == OFF ? 0 : SLACK_NANOS;
    }

    long latest(long stamp) {
        if (stamp >= openTick) {
            return Math.max(stamp + SLACK_NANOS, precise.getAsLong());
        }
        return stamp < firstTick || stamp > lastTickEnd ? stamp : Math.max(stamp + SLACK_NANOS, stalls.endOf(stamp));
    }

    private void run() {
        for (int i = 0; i < TICKS_PER_RUN && !stopped; i++) {
            beginTick();
            LockSupport.parkNanos(TICK_NANOS);
            endTick();
        }
        running.set(false);
    }

    void beginTick() {
        long now = precise.getAsLong();
        firstTick = Math.min(firstTick, now);
        openTick = now;
        cached = now;
    }

    void endTick() {
        // Withdrawn before the clock is read, so that no reader can have seen the tick after its recorded end.
        cached = OFF;
        long end = precise.getAsLong();
        if (end - openTick > SLACK_NANOS) {
            stalls = stalls.plus(openTick, end);
        }
        lastTickEnd = end;
        openTick = Long.MAX_VALUE;
    }

    void stop() {
        stopped = true;
    }
}
