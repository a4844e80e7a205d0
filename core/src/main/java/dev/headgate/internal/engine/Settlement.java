package dev.headgate.internal.engine;

import dev.headgate.internal.window.Counter;

/** Counts work that is already done. Nothing can refuse it, so it may take a key past its limit. */
final class Settlement {
    private Settlement() {}

    /** Counts a charge that has had no admission, and returns the counter that holds it. */
    static Counter record(Charge charge) {
        Counter counter = add(charge, charge.cost, charge.limiter.now());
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
        if (cost < reserved && counter.is(Counter.RETIRED)) {
            limiter.table.refundedLate(counter.key());
        }
        if (wake) {
            limiter.lines.wake(counter);
        } else if (cost > reserved) {
            Counter charged = add(charge, cost - reserved, now);
            if (reserved == 0) {
                charge.counter = charged;
                charge.nanos = now;
            }
        }
    }

    /** Takes a charge's cost off its key's latest usage, as far as this node has counted any. */
    static void giveBack(Charge charge) {
        Limiter limiter = charge.limiter;
        Counter counter = lock(charge);
        try {
            long now = limiter.now();
            charge.allowance.applyTo(counter);
            counter.advance(now, limiter.shares.share(counter, now));
            int amount = Math.min(charge.cost, counter.used());
            limiter.shares.refund(counter, amount, counter.stampOfLatest(amount, now), now);
        } finally {
            counter.unlock();
        }
        if (counter.is(Counter.QUEUED)) {
            limiter.lines.wake(counter);
        }
    }

    /** The key is looked up again: its counter may have been evicted since, and one of a cost of 0 is not kept. */
    private static Counter lock(Charge charge) {
        Counter counter = charge.limiter.counter(charge.counter.key());
        for (int setbacks = 0; !counter.tryLockLive(); setbacks++) {
            counter = Admission.recover(charge.limiter, counter, setbacks);
        }
        return counter;
    }

    private static Counter add(Charge charge, int cost, long now) {
        Limiter limiter = charge.limiter;
        Counter counter = lock(charge);
        try {
            // The key may have changed plans since an admission.
            if (charge.state == 0 || counter.limit() == 0) {
                charge.allowance.applyTo(counter);
            }
            limiter.shares.record(counter, cost, now);
            charge.recorded(cost, now);
            limiter.grown(counter, now);
        } finally {
            counter.unlock();
        }
        return counter;
    }
}
