package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.time.Duration;

/** Refills at the limit's rate, up to a burst. */
final class TokenBucket extends Window {
    private static final long LONGEST_NANOS = Long.MAX_VALUE / 32;

    TokenBucket(Rate rate, Clock clock) {
        super(rate, fillNanos(rate.per(), rate.burst(), rate.limit()), clock);
    }

    /** An override scales the burst along with the rate. The burst is rounded; the rate is not. */
    @Override
    public Allowance allowance(Rate rate, long limit) {
        long burst = limit == 0 || rate.limit() == 0
                ? limit
                : Math.clamp(limit * rate.burst() / rate.limit(), 1, Integer.MAX_VALUE - 1);
        return new Allowance((int) burst, fillNanos(rate.per(), burst, limit), 0);
    }

    /** The quota is the burst. Over its time to fill, rounded up, a client that keeps to it is never refused. */
    @Override
    public String policyParameters(Rate rate) {
        return rate.burst() == rate.limit()
                ? super.policyParameters(rate)
                : ";w=" + ((fillNanos(rate.per(), rate.burst(), rate.limit()) - 1) / 1_000_000_000 + 1);
    }

    @Override
    public boolean refills() {
        return true;
    }

    @Override
    Counter newCounter(Object key, int serial) {
        return new BucketCounter(this, key, serial);
    }

    /** Returns how long it takes to gain {@code burst} tokens, rounded up. */
    private static long fillNanos(Duration per, long burst, long limit) {
        return limit == 0
                ? per.toNanos()
                : Math.clamp(Arithmetic.scale(per.toNanos(), burst, limit - 1, limit), 1, LONGEST_NANOS);
    }
}
