package dev.headgate.engine;

import dev.headgate.decision.Decision;
import dev.headgate.engine.Observer.Cause;
import dev.headgate.share.Shares;
import dev.headgate.share.Verdict;
import dev.headgate.window.Counter;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one routine that decides: lock every counter of a request, check them all, then charge them all. No other
 * request can see a charge that is later withdrawn.
 */
final class Admission {
    /** Nobody knows when a permit will be released. */
    private static final long PERMIT_RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private Admission() {}

    /** Charges the whole chain and returns null, or charges nothing and returns the charge that stands in the way. */
    static @Nullable Charge attempt(Charge head, long now) {
        lockAll(head);
        try {
            Charge obstacle = null;
            for (Charge charge = head; charge != null; charge = charge.next) {
                if (!check(charge, now) && !charge.limiter.shadow) {
                    // Waiting is pointless if a later rule says no.
                    if (charge.verdict != Verdict.WAIT) {
                        return turnAway(charge, now);
                    }
                    obstacle = obstacle == null ? charge : obstacle;
                }
            }
            if (obstacle != null) {
                return obstacle;
            }
            for (Charge charge = head; charge != null; charge = charge.next) {
                commit(charge, now);
            }
        } finally {
            unlock(head, null);
        }
        count(head);
        return null;
    }

    private static void count(Charge head) {
        if (head.jointTally != null) {
            head.jointTally.increment();
            return;
        }
        for (Charge charge = head; charge != null; charge = charge.next) {
            Tally tally = charge.limiter.tally;
            (charge.open ? tally.allowed : tally.shadowed).increment();
        }
    }

    /** Returns whether one charge, not yet in a chain, is sure to be refused. Mostly answers without the lock. */
    static boolean refusedEarly(Charge charge) {
        Counter counter = charge.counter;
        // A hint needs no clock: it takes a lease to be still running.
        if (charge.limiter.shadow
                || (!counter.is(Counter.BLOCKED)
                        && charge.allowance.capacity() == counter.limit()
                        && charge.cost <= charge.limiter.shares.share(counter, 0) - counter.used())) {
            return false;
        }
        long now = charge.limiter.now();
        lockAll(charge);
        try {
            if (check(charge, now) || charge.verdict == Verdict.WAIT) {
                return false;
            }
            turnAway(charge, now);
            return true;
        } finally {
            charge.counter.unlock();
        }
    }

    private static boolean check(Charge charge, long now) {
        Counter counter = charge.counter;
        charge.allowance.applyTo(counter);
        Verdict verdict = charge.limiter.shares.check(counter, charge.cost, now, !charge.impatient);
        if (counter.is(Counter.BLOCKED | Counter.QUEUED)) {
            charge.banned = counter.blockedNanos(now) > 0;
            if (charge.banned || (counter.is(Counter.QUEUED) && !charge.first && verdict != Verdict.UNAVAILABLE)) {
                verdict = Verdict.FULL;
            }
        }
        charge.verdict = verdict;
        return verdict.admits();
    }

    private static Charge turnAway(Charge charge, long now) {
        Counter counter = charge.counter;
        long retry = charge.limiter.shares.refuse(counter, charge.cost, now, charge.verdict);
        retry = charge.limiter.holdsPermits ? PERMIT_RETRY_NANOS : retry;
        charge.nanos = Math.max(1, Math.max(retry, counter.blockedNanos(now)));
        return charge;
    }

    private static void commit(Charge charge, long now) {
        Limiter limiter = charge.limiter;
        Verdict verdict = charge.verdict;
        if (verdict.admits() || verdict == Verdict.WAIT) {
            // Only a shadow rule gets here with WAIT. It holds no request up, so it owes instead.
            verdict = verdict == Verdict.WAIT ? Verdict.OWE : verdict;
            charge.remaining = limiter.shares.charge(charge.counter, charge.cost, now, verdict);
            charge.nanos = now;
            charge.open = true;
        } else {
            turnAway(charge, now);
        }
    }

    /** Makes the refusal of a request final: counts it, and bans the key if the rule says so. */
    static Decision refuse(Charge obstacle) {
        Limiter limiter = obstacle.limiter;
        Verdict verdict = obstacle.verdict;
        long retry = obstacle.nanos + limiter.clock.lagNanos();
        if (limiter.banNanos > 0 && verdict == Verdict.FULL && !obstacle.banned) {
            retry = Math.max(retry, ban(obstacle));
        }
        if (verdict == Verdict.EMPTY) {
            limiter.tally.emptyShare.increment();
        }
        return limiter.refusal(causeOf(obstacle), obstacle.counter.key(), obstacle.allowance, retry);
    }

    /** Refuses a request that has stopped waiting. It has breached nothing. */
    static Decision dismiss(Charge obstacle, long leastRetryNanos) {
        long retry = Math.max(obstacle.nanos, leastRetryNanos);
        return obstacle.limiter.refusal(causeOf(obstacle), obstacle.counter.key(), obstacle.allowance, retry);
    }

    private static Cause causeOf(Charge obstacle) {
        if (obstacle.verdict == Verdict.FULL) {
            return obstacle.banned ? Cause.BANNED : Cause.WINDOW_FULL;
        }
        return obstacle.verdict == Verdict.UNAVAILABLE ? Cause.UNAVAILABLE : Cause.SHARE_EMPTY;
    }

    private static long ban(Charge obstacle) {
        Limiter limiter = obstacle.limiter;
        Shares shares = limiter.shares;
        long now = limiter.clock.nanos();
        obstacle.counter.lock();
        try {
            // A request that merely found others ahead of it in the queue has breached nothing.
            if (shares.check(obstacle.counter, obstacle.cost, now, false) == Verdict.FULL
                    && obstacle.counter.blockedNanos(now) == 0) {
                shares.ban(obstacle.counter, limiter.banNanos, now);
            }
            return obstacle.counter.blockedNanos(now);
        } finally {
            obstacle.counter.unlock();
        }
    }

    /** Never waits while it holds a lock, so plans that order their rules differently cannot deadlock. */
    private static void lockAll(Charge head) {
        for (int attempt = 0; ; attempt++) {
            Charge failed = head;
            while (failed != null && failed.counter.tryLock()) {
                if (failed.counter.is(Counter.RETIRED)) {
                    failed.counter.unlock();
                    break;
                }
                failed = failed.next;
            }
            if (failed == null) {
                return;
            }
            recover(head, failed, attempt);
        }
    }

    private static void recover(Charge head, Charge failed, int attempt) {
        unlock(head, failed);
        if (failed.counter.is(Counter.RETIRED)) {
            failed.counter = failed.limiter.table.counter(failed.counter.key());
        } else {
            Counter.backOff(attempt);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static void unlock(Charge head, @Nullable Charge end) {
        for (Charge charge = head; charge != null && charge != end; charge = charge.next) {
            charge.counter.unlock();
        }
    }
}
