package dev.headgate.internal.engine;

import dev.headgate.annotations.Count;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.AdaptiveCounter;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What one request costs under one rule. A request's charges form a chain, and once they are committed the first
 * one is its {@link Decision}, so deciding allocates nothing but the result.
 */
public sealed class Charge implements Decision permits RankedCharge {
    // Bytes, since one more flag would make every decision eight bytes larger.
    static final byte BAN = 1;

    /** What stands in its way may still turn out not to count. */
    static final byte DOUBT = 2;

    static final byte PAUSE = 3;

    /** Committed, and its call has not ended. */
    static final byte OPEN = 1;

    /** The same, and its counter has it among the calls whose end will say if they count. */
    static final byte PENDING = 2;

    /** Its call has ended, and it counts. Only its cost can still change. */
    static final byte KEPT = 3;

    /** It is a reason why its request was refused; in shadow mode, would have been. */
    static final byte REFUSED = -1;

    final Limiter limiter;
    Allowance allowance;

    /** Whether its cost is one that {@link #settle(long)} corrects, and not just a count of calls. */
    final boolean estimate;

    int cost;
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

    /** After a refusal: {@link #BAN}, {@link #DOUBT}, {@link #PAUSE} or 0. */
    byte obstacle;

    /** {@link #OPEN}, {@link #PENDING}, {@link #KEPT}, {@link #REFUSED} or 0. Once committed, guarded by the counter's lock. */
    byte state;

    Charge(Limiter limiter, Counter counter, Allowance allowance, int cost, boolean estimate) {
        this.limiter = limiter;
        this.counter = counter;
        this.allowance = allowance;
        this.cost = cost;
        this.estimate = estimate;
    }

    /** Returns the first enforced rule of a decision, as a decision whose index 0 it is; null if there is none. */
    public static @Nullable Decision first(@Nullable Decision decision) {
        Decision first = decision;
        while (first instanceof Charge charge && charge.limiter.shadow) {
            first = charge.next;
        }
        return first instanceof Unlimited ? null : first;
    }

    /** Returns the enforced rule after that, so that reading all of them takes no longer than there are. */
    public static @Nullable Decision after(Decision first) {
        return first instanceof Charge charge ? first(charge.next) : null;
    }

    boolean refused() {
        return state == REFUSED;
    }

    boolean banned() {
        return obstacle == BAN;
    }

    boolean paused() {
        return obstacle == PAUSE;
    }

    boolean inDoubt() {
        return obstacle == DOUBT;
    }

    boolean awaitsOthers() {
        return inDoubt() && limiter.count == Count.FAILURES;
    }

    /** Whether no wait could make it fit. A limit of 0 is a block instead, which may be lifted. */
    boolean tooCostly() {
        return cost > allowance.capacity() && allowance.capacity() > 0;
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

    private @Nullable Charge at(int index) {
        int skip = index;
        for (int shadow = 0; shadow < 2; shadow++) {
            for (Charge charge = this; charge != null; charge = charge.next) {
                if (charge.limiter.shadow == (shadow == 1) && skip-- == 0) {
                    return charge;
                }
            }
        }
        return null;
    }

    @Override
    public Rule rule(int index) {
        return Objects.requireNonNullElse(at(index), this).limiter.rule;
    }

    @Override
    public long limit(int index) {
        Charge charge = at(index);
        return charge == null ? Long.MAX_VALUE : charge.allowance.capacity();
    }

    @Override
    public long remaining(int index) {
        Charge charge = at(index);
        return charge == null ? Long.MAX_VALUE : Math.max(charge.remaining, ~charge.remaining);
    }

    @Override
    public boolean knowsRemaining(int index) {
        Charge charge = at(index);
        return charge == null || charge.remaining >= 0;
    }

    @Override
    public long resetNanos(int index) {
        Charge charge = at(index);
        if (charge == null || charge.refused()) {
            return charge == null ? 0 : charge.nanos;
        }
        Counter counter = charge.counter;
        counter.lock();
        try {
            return Reading.resetNanos(counter, charge.nanos);
        } finally {
            counter.unlock();
        }
    }

    @Override
    public boolean needsCompletion() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.refunds) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void complete(boolean success) {
        end(success ? rule -> CallEnd.SUCCESS : rule -> CallEnd.FAILURE);
    }

    /** Keeps or refunds each charge, by how the call has ended for each rule. */
    public void end(Function<Rule, CallEnd> endings) {
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.refunds) {
                CallEnd end = endings.apply(charge.limiter.rule);
                if (charge.finish(!end.countsAs(charge.limiter.count), end)
                        && end == CallEnd.SUCCESS
                        && charge.limiter.rule.resetOnSuccess()) {
                    charge.limiter.forgive(charge.counter);
                }
            }
        }
    }

    @Override
    public void settle(long cost) {
        settle(charge -> charge.estimate, cost);
    }

    @Override
    public void settle(String rule, long cost) {
        settle(charge -> charge.limiter.rule.belongsTo(rule), cost);
    }

    private synchronized void settle(Predicate<Charge> chosen, long cost) {
        int amount = (int) Math.min(Integer.MAX_VALUE, checked(cost));
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.window.hasRate() && chosen.test(charge)) {
                Settlement.correct(charge, amount);
            }
        }
    }

    /** Returns whether it has reserved anything that {@link #settle(long)} would correct. */
    public boolean hasEstimate() {
        return (estimate && cost > 0 && limiter.window.hasRate()) || (next != null && next.hasEstimate());
    }

    /** Returns a cost that a caller has named, unless it is negative. */
    public static long checked(long cost) {
        if (cost < 0) {
            throw new IllegalArgumentException("A cost cannot be negative: " + cost);
        }
        return cost;
    }

    @Override
    public void refund() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            charge.finish(true, CallEnd.NEITHER);
        }
    }

    @Override
    public void close() {
        for (Charge charge = this; charge != null; charge = charge.next) {
            if (charge.limiter.refunds && charge.limiter.count == Count.ALL) {
                charge.finish(true, CallEnd.GLANCE);
            } else if (charge.state == PENDING) {
                charge.counter.lock();
                charge.endPending();
                charge.counter.unlock();
                charge.limiter.lines.wake(charge.counter);
            }
        }
    }

    /** Returns whether it was open. */
    private boolean finish(boolean refund, CallEnd end) {
        long now = limiter.now();
        boolean wasOpen;
        boolean wake;
        Counter counter = this.counter; // a correction may replace it
        counter.lock();
        try {
            wasOpen = state == OPEN || state == PENDING;
            wake = wasOpen && counter.is(Counter.QUEUED);
            if (wasOpen && refund) {
                if (counter instanceof AdaptiveCounter adaptive && end != CallEnd.NEITHER) {
                    adaptive.ended(cost, nanos, now, end == CallEnd.FAILURE);
                }
                limiter.shares.refund(counter, cost, nanos, now);
                refunded(cost, now);
            }
            if (wasOpen) {
                endPending();
                state = refund ? 0 : KEPT;
            }
        } finally {
            counter.unlock();
        }
        if (wake) {
            limiter.lines.wake(counter);
        }
        if (wasOpen && refund && counter.is(Counter.RETIRED)) {
            limiter.table.refundedLate(counter.key());
        }
        return wasOpen;
    }

    /** Hears, under the counter's lock, that so much of it has been taken back. */
    void refunded(int amount, long now) {}

    /** The same for what has been counted without an admission. */
    void recorded(int amount, long now) {}

    /** Returns a charge that stands for this one and another, given a plain one with their sum. */
    Charge mergedAs(Charge sum) {
        return sum;
    }

    private void endPending() {
        if (state == PENDING) {
            state = OPEN;
            counter.endCall();
        }
    }

    @Override
    public String toString() {
        return Outcome.ALLOWED.toString();
    }
}
