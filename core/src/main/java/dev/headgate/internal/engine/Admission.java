package dev.headgate.internal.engine;

import dev.headgate.internal.share.Shares;
import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The one routine that decides: lock every counter of a request, check them all, then charge them all. No other
 * request can see a charge that is later withdrawn.
 */
final class Admission {
    private Admission() {}

    /**
     * Charges the whole chain and returns null, or charges nothing and returns the charge that stands in the way. Never
     * waits while it holds a lock, so chains that order their rules differently cannot deadlock.
     */
    static @Nullable Charge attempt(Charge head, long now, @Nullable Waiter waiter) {
        // The counters from firstHeld up to, but not including, pending are locked.
        Charge firstHeld = head;
        Charge pending = head;
        Charge waiting = null;
        try {
            for (int setbacks = 0; pending != null; ) {
                Charge charge = pending;
                if (stillSpent(charge, now)) {
                    return charge;
                }
                if (!charge.counter.tryLockLive()) {
                    unlock(head, charge);
                    pending = head;
                    waiting = null;
                    charge.counter = recover(charge.limiter, charge.counter, setbacks++);
                    continue;
                }
                pending = charge.next;
                if (!check(charge, now, ticket(waiter, charge)) && !charge.limiter.shadow) {
                    // Waiting is pointless if a later rule says no.
                    if (charge.verdict != Verdict.WAIT) {
                        return turnAway(charge, now, ticket(waiter, charge));
                    }
                    waiting = waiting == null ? charge : waiting;
                }
            }
            if (waiting != null) {
                return waiting;
            }
            for (; firstHeld != null; firstHeld = firstHeld.next) {
                commit(firstHeld, now, waiter);
                firstHeld.counter.unlock();
            }
        } finally {
            unlock(firstHeld, pending);
        }
        count(head);
        return null;
    }

    private static @Nullable Ticket ticket(@Nullable Waiter waiter, Charge charge) {
        return waiter == null ? null : waiter.ticket(charge);
    }

    private static void count(Charge head) {
        if (head.jointTally != null) {
            head.jointTally.increment();
            return;
        }
        int admissions = 0;
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (charge.state > 0) {
                charge.limiter.tally.allowed.increment();
                admissions++;
            } else {
                charge.limiter.tally.shadowed(charge.limiter.rule.name(), charge.counter.key());
            }
        }
        if (admissions != 1) {
            head.limiter.tally.repeats.add(admissions - 1);
        }
    }

    /** Returns whether the last refusal of the charge's key still stands, so that a flood needs no lock. */
    private static boolean stillSpent(Charge charge, long now) {
        Counter counter = charge.counter;
        long until = counter.spentUntil();
        long wait = until - now;
        if (wait <= 0
                || !charge.limiter.refusalsStand
                || wait <= charge.limiter.shares.recheckNanos()
                || charge.cost != 1
                || charge.allowance.capacity() != counter.limit()
                || counter.is(Counter.BLOCKED | Counter.PAUSED | Counter.RETIRED)) {
            return false;
        }
        // The limit and flags that were just read must be those of that refusal.
        VarHandle.acquireFence();
        if (counter.spentUntil() != until) {
            return false;
        }
        charge.verdict = Verdict.FULL;
        charge.obstacle = 0;
        charge.nanos = wait;
        return true;
    }

    /** Returns whether one charge is sure to be refused, whatever the others. Mostly answers without the lock. */
    static boolean refuses(Charge charge) {
        Counter counter = charge.counter;
        // A hint needs no clock: it takes a lease to be still running.
        if (charge.limiter.shadow
                || (!counter.is(Counter.BLOCKED | Counter.PAUSED)
                        && charge.allowance.capacity() == counter.limit()
                        && charge.cost <= charge.limiter.shares.share(counter, 0) - counter.used())) {
            return false;
        }
        if (NewKeys.isNew(charge)) {
            return false;
        }
        long now = charge.limiter.now();
        if (stillSpent(charge, now)) {
            return true;
        }
        for (int setbacks = 0; !charge.counter.tryLockLive(); setbacks++) {
            charge.counter = recover(charge.limiter, charge.counter, setbacks);
        }
        try {
            if (check(charge, now, null) || charge.verdict == Verdict.WAIT) {
                return false;
            }
            turnAway(charge, now, null);
            return true;
        } finally {
            charge.counter.unlock();
        }
    }

    private static boolean check(Charge charge, long now, @Nullable Ticket ticket) {
        Counter counter = charge.counter;
        charge.allowance.applyTo(counter);
        Verdict verdict = charge.cost > counter.limit()
                ? Verdict.FULL
                : charge.limiter.shares.check(counter, charge.cost, now, ticket);
        if (counter.is(Counter.BLOCKED | Counter.QUEUED | Counter.PAUSED) && heldBack(charge, verdict, now, ticket)) {
            verdict = Verdict.FULL;
        }
        if (charge.limiter.divisions != null && charge instanceof RankedCharge ranked) {
            verdict = ranked.judge(verdict, now, ticket);
        }
        // Storing a reference costs the collector's barrier, and mostly this one is there already.
        if (charge.verdict != verdict) {
            charge.verdict = verdict;
        }
        return verdict.admits();
    }

    /** Returns whether a ban, a pause or a queue stands in a charge's way, whatever room there is. */
    private static boolean heldBack(Charge charge, Verdict verdict, long now, @Nullable Ticket ticket) {
        Counter counter = charge.counter;
        // A request that is waiting for its top-up came before those that earned a ban or formed a queue.
        boolean earlier = ticket != null && ticket.waits();
        boolean paused = charge.limiter.table.pauses().nanos(counter, now) > 0;
        charge.obstacle = !earlier && counter.blockedNanos(now) > 0 ? Charge.BAN : paused ? Charge.PAUSE : 0;
        return charge.obstacle != 0
                || (!earlier && counter.is(Counter.QUEUED) && !charge.first && verdict != Verdict.UNAVAILABLE);
    }

    private static Charge turnAway(Charge charge, long now, @Nullable Ticket ticket) {
        Counter counter = charge.counter;
        long pause = charge.limiter.table.pauses().nanos(counter, now);
        // What a pause holds back is no demand for a share.
        if (pause > 0 && charge.paused()) {
            charge.nanos = Math.max(
                    pause,
                    charge.limiter.window.certainNanos(
                            Shares.nanosUntilFits(counter, charge.cost, counter.limit(), now)));
            return charge;
        }
        charge.obstacle = charge.paused() ? 0 : charge.obstacle;
        long retry = charge instanceof RankedCharge ranked
                ? ranked.turnAway(now, ticket)
                : charge.limiter.shares.refuse(counter, charge.cost, now, charge.verdict, ticket);
        charge.nanos = Math.max(
                Math.max(1, pause), Math.max(charge.limiter.window.retryNanos(retry), counter.blockedNanos(now)));
        if (charge.limiter.awaitsEnd && !charge.banned()) {
            charge.obstacle = Unsettled.mayMakeRoom(charge, now) ? Charge.DOUBT : 0;
        }
        return charge;
    }

    private static void commit(Charge charge, long now, @Nullable Waiter waiter) {
        if (charge.verdict == Verdict.ADMIT) {
            charge.counter.add(charge.cost, now);
        } else if (!commitClosely(charge, now, ticket(waiter, charge))) {
            return;
        }
        if (charge.limiter.divisions != null && charge instanceof RankedCharge ranked) {
            ranked.admitted(now);
        }
        charge.limiter.grown(charge.counter, now);
        charge.remaining = charge.counter.figure(now);
        charge.nanos = now;
        charge.state = Charge.OPEN;
        if (charge.limiter.awaitsEnd) {
            Unsettled.admitted(charge);
        }
    }

    /** Returns false for a shadow rule that would have refused. */
    private static boolean commitClosely(Charge charge, long now, @Nullable Ticket ticket) {
        Counter counter = charge.counter;
        // Only a shadow rule gets here with WAIT. It holds no request up, so it owes instead.
        Verdict verdict = charge.verdict == Verdict.WAIT ? Verdict.OWE : charge.verdict;
        if (!verdict.admits()) {
            turnAway(charge, now, ticket).state = Charge.REFUSED;
            return false;
        }
        // Only `onFailure: allow` can admit so much that the count would overflow.
        counter.add(Math.min(charge.cost, Integer.MAX_VALUE - counter.used()), now);
        charge.limiter.shares.charged(counter, charge.cost, now, verdict, ticket);
        return true;
    }

    /** Prepares another attempt at a counter that was locked or has left its table, and returns the one to try. */
    static Counter recover(Limiter limiter, Counter failed, int setbacks) {
        if (failed.is(Counter.RETIRED)) {
            return limiter.table.successor(failed);
        }
        Counter.backOff(setbacks);
        return failed;
    }

    @SuppressWarnings("ReferenceEquality")
    private static void unlock(@Nullable Charge head, @Nullable Charge end) {
        for (Charge charge = head; charge != null && charge != end; charge = charge.next) {
            charge.counter.unlock();
        }
    }
}
