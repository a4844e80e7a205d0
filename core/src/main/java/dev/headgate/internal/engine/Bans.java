package dev.headgate.internal.engine;

import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import java.time.Duration;
import java.util.stream.LongStream;

/**
 * Locks out the keys that break a rule, for longer at each repeat.
 *
 * <p>That a key has reached a step is kept as a lock-out of a second key, which no request can have. So it is bounded,
 * shared with the fleet and told to new nodes just as bans are. It ends a quiet time after the wait that the client was
 * told.
 */
final class Bans {
    private final Limiter limiter;
    private final long[] steps;
    private final long quietNanos;

    Bans(Limiter limiter) {
        this.limiter = limiter;
        this.steps = limiter.rule.bans().stream().mapToLong(Duration::toNanos).toArray();
        this.quietNanos = LongStream.of(steps).reduce(limiter.rule.per().toNanos(), Math::max);
    }

    boolean any() {
        return steps.length > 0;
    }

    /** Bans the key of a refused charge if it has used what it was allowed, and returns how long it is locked out. */
    long ban(Charge charge) {
        Counter counter = charge.counter;
        long now = limiter.clock.nanos();
        int reached = reached(counter.key(), now);
        // Until the wait that it was told has passed, a key can have done nothing new.
        boolean repeats = reached < 0 || left(counter.key(), reached, now) <= quietNanos;
        int step = repeats ? Math.min(reached + 1, steps.length - 1) : reached;
        counter.lock();
        try {
            // A request that merely found others ahead of it in the queue has breached nothing.
            if (limiter.shares.check(counter, charge.cost, now, null) != Verdict.FULL
                    || counter.blockedNanos(now) > 0) {
                return counter.blockedNanos(now);
            }
            limiter.shares.ban(counter, steps[step], now);
        } finally {
            counter.unlock();
        }
        limiter.tally.told.banned(limiter.rule.name(), counter.key(), steps[step]);
        if (repeats && steps.length > 1) {
            Object mark = mark(counter.key(), step);
            long nanos = Math.max(steps[step], charge.nanos) + quietNanos;
            limiter.table.block(mark, now + nanos);
            limiter.shares.ban(limiter.table.untracked(mark), nanos, now);
        }
        return steps[step];
    }

    /** Has a key start again from the first step. */
    void forget(Object key) {
        for (int step = reached(key, limiter.clock.nanos()); step >= 0; step--) {
            var _ = limiter.shares.reset(mark(key, step));
        }
    }

    /** Returns -1 if the key has reached no step, or there is only one. */
    private int reached(Object key, long now) {
        int step = steps.length > 1 ? steps.length - 1 : -1;
        while (step >= 0 && left(key, step, now) == 0) {
            step--;
        }
        return step;
    }

    private long left(Object key, int step, long now) {
        Counter counter = limiter.table.untracked(mark(key, step));
        counter.lock();
        try {
            limiter.shares.check(counter, 0, now, null); // tells it what the fleet's notices say
            return counter.blockedNanos(now);
        } finally {
            counter.unlock();
        }
    }

    /** No request's key has a blank part. */
    private static Object mark(Object key, int step) {
        return Keys.append(Keys.append(key, " "), String.valueOf(step));
    }
}
