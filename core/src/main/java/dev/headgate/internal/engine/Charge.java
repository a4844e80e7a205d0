package dev.headgate.internal.engine;

import dev.headgate.annotations.Count;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What one request costs under one rule. A request's charges form a chain, and once they are committed the first
 * one is its {@link Decision}, so deciding allocates nothing but the result.
 */
final class Charge implements Decision {
    final Limiter limiter;
    final Allowance allowance;
    final int cost;
    Counter counter;

    @Nullable
    Charge next;

    /** On the first of a chain: counts an admission for all of its rules at once. */
    @Nullable
    LongAdder jointTally;

    Verdict verdict = Verdict.ADMIT;
    /** After a commit, when it happened; after a refusal, how long to stay away. */
    long nanos;

    /** What is left after a commit; its complement, if other nodes may have used much of that. */
    int remaining;
    /** Whether it is this request's turn, if others are queued for the key. */
    boolean first;

    boolean banned;
    /** Whether it is committed and not yet settled. Guarded by the counter's lock. */
    boolean open;

    Charge(Limiter limiter, Counter counter, Allowance allowance, int cost) {
        this.limiter = limiter;
        this.counter = counter;
        this.allowance = allowance;
        this.cost = cost;
    }

    @Override
    public Outcome outcome() {
        return Outcome.ALLOWED;
    }

    @Override
    public int size() {
        int size = 0;
        for (Charge charge = this; charge != null; charge = charge.next) {
            size += charge.limiter.shadow ? 0 : 1;
        }
        return size;
    }

    private Charge enforced(int index) {
        int skip = index;
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (!charge.limiter.shadow && skip-- == 0) {
                return charge;
            }
        }
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public Rule rule(int index) {
        return enforced(index).limiter.rule();
    }

    @Override
    public long limit(int index) {
        return enforced(index).allowance.capacity();
    }

    @Override
    public long remaining(int index) {
        int left = enforced(index).remaining;
        return left < 0 ? ~left : left;
    }

    @Override
    public boolean knowsRemaining(int index) {
        return enforced(index).remaining >= 0;
    }

    @Override
    public long resetNanos(int index) {
        Charge charge = enforced(index);
        charge.counter.lock();
        try {
            return charge.limiter.resetNanos(charge.counter, charge.nanos);
        } finally {
            charge.counter.unlock();
        }
    }

    @Override
    public boolean needsCompletion() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.holdsPermits || charge.limiter.rule().count() != Count.ALL) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void complete(boolean success) {
        Count notCounted = success ? Count.FAILURES : Count.SUCCESSES;
        for (Charge charge = this; charge != null; charge = charge.next) {
            Count count = charge.limiter.rule().count();
            if (charge.limiter.holdsPermits || count != Count.ALL) {
                charge.settle(charge.limiter.holdsPermits || count == notCounted);
            }
        }
    }

    @Override
    public void refund() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            charge.settle(true);
        }
    }

    @Override
    public void close() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.holdsPermits) {
                charge.settle(true);
            }
        }
    }

    private void settle(boolean refund) {
        long now = limiter.now();
        boolean wake;
        counter.lock();
        try {
            wake = open && refund && counter.is(Counter.QUEUED);
            if (open && refund) {
                limiter.shares.refund(counter, cost, nanos, now);
            }
            open = false;
        } finally {
            counter.unlock();
        }
        if (wake) {
            limiter.lines.wake(counter);
        }
    }

    @Override
    public String toString() {
        return Outcome.ALLOWED.toString();
    }
}
