package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.util.concurrent.TimeUnit;

/** Limits the requests in flight. A permit ends when it is released, or at the latest when the window has passed. */
class Concurrency extends Window {
    /** Nobody knows when a permit will be released. */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    Concurrency(Rate rate, Clock clock) {
        super(rate, rate.per().toNanos(), clock);
    }

    @Override
    public String policyParameters(Rate rate) {
        return ";qu=\"concurrent-requests\"";
    }

    @Override
    public boolean hasRate() {
        return false;
    }

    @Override
    public boolean toleratesRecentTime() {
        return true;
    }

    @Override
    public long certainNanos(long untilExpiry) {
        return 0;
    }

    @Override
    public long retryNanos(long untilExpiry) {
        return RETRY_NANOS;
    }

    @Override
    public int inFlight(Counter counter) {
        return counter.used();
    }
}
