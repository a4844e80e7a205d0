package dev.headgate.internal.engine;

import dev.headgate.internal.window.Counter;

/** Counts work that is already done. Nothing can refuse it, so it may take a key past its limit. */
final class Settlement {
    private Settlement() {}

    /** Counts a charge that has had no admission, and returns the counter that holds it. */
    static Counter record(Charge charge) {
        Counter counter = add(charge, charge.cost);
        // The key's first answer may have come since the charge was made, and found no usage yet.
        if (NewKeys.isNew(charge)) {
            LookedUp.follow(charge.limiter, counter.key());
        }
        return counter;
    }

    /**
     * Corrects an admitted charge to its true cost. What was reserved in vain goes back to the time that it was taken
     * from; what comes on top counts from now, since a window that has ended can hold nobody back.
     */
    static void correct(Charge charge, int cost) {
        Limiter limiter = charge.limiter;
        Counter counter = charge.counter;
        long now = limiter.now();
        int reserved;
        boolean wake;
        counter.lock();
        try {
            reserved = charge.state > 0 ? charge.cost : cost;
            charge.cost = cost;
            wake = cost < reserved && counter.is(Counter.QUEUED);
            if (cost < reserved) {
                limiter.shares.refund(counter, reserved - cost, charge.nanos, now);
                charge.refunded(reserved - cost, now);
            }
        } finally {
            counter.unlock();
        }
        if (wake) {
            limiter.lines.wake(counter);
        } else if (cost > reserved) {
            Counter charged = add(charge, cost - reserved);
            if (reserved == 0) {
                charge.counter = charged;
                charge.nanos = now;
            }
        }
    }

    /** The key is looked up again: its counter may have been evicted since, and one of a cost of 0 is not kept. */
    private static Counter add(Charge charge, int cost) {
        Limiter limiter = charge.limiter;
        Counter counter = limiter.counter(charge.counter.key());
        for (int setbacks = 0; !counter.tryLockLive(); setbacks++) {
            counter = Admission.recover(limiter, counter, setbacks);
        }
        try {
            // The key may have changed plans since an admission.
            if (charge.state == 0 || counter.limit() == 0) {
                charge.allowance.applyTo(counter);
            }
            limiter.shares.record(counter, cost, limiter.now());
            charge.recorded(cost, limiter.now());
            limiter.grown(counter, limiter.now());
        } finally {
            counter.unlock();
        }
        return counter;
    }
}
