package dev.headgate.internal.engine;

import dev.headgate.decision.Quota;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;
import java.time.Duration;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A look at what a key has left under one limiter, which spends nothing. */
record Reading(Limiter limiter, Counter counter, Allowance allowance) {
    /** Least left first. Of two with the same, the later reset is the true one. */
    static final Comparator<Quota> TIGHTEST =
            Comparator.comparingLong(Quota::remaining).thenComparing(Quota::resetAfter, Comparator.reverseOrder());

    static Reading of(Limiter limiter, Object key, @Nullable String plan) {
        Counter counter = limiter.peek(key);
        return new Reading(limiter, counter, limiter.allowances.of(counter, plan));
    }

    /** Returns how long it takes until a locked counter has more room. */
    static long resetNanos(Counter counter, long now) {
        Window window = counter.window();
        if (counter.used() == 0 && window.followsCalendar()) {
            return counter.nanosUntilRenewed(now);
        }
        if (counter.used() == 0) {
            return counter.elsewhere(now) == 0 ? 0 : window.certainNanos(counter.elsewhereNanos(now));
        }
        return window.certainNanos(
                Math.min(counter.nanosUntilRenewed(now), counter.nanosUntilAtMost(counter.used() - 1, now)));
    }

    /** Returns for how much longer the key is banned or blocked. The counter must be locked. */
    long blockedNanos(long now) {
        return Math.max(counter.blockedNanos(now), limiter.blocks.nanos(limiter.rule, counter.key()));
    }

    /** By what this node knows. */
    Quota quota() {
        long now = limiter.clock.nanos();
        counter.lock();
        try {
            allowance.applyTo(counter);
            limiter.shares.check(counter, 0, now, null);
            long blocked = Math.max(blockedNanos(now), limiter.table.pauses().nanos(counter, now));
            long remaining = blocked > 0 ? 0 : counter.remaining(now);
            return new Quota(counter.limit(), remaining, Duration.ofNanos(Math.max(blocked, resetNanos(counter, now))));
        } finally {
            counter.unlock();
        }
    }

    /** With the master's figure, if there is one and it answers. It may complete on the limiter's own thread. */
    CompletableFuture<Quota> ask() {
        return limiter.shares.inquire(counter).handle((figure, unanswered) -> {
            Quota own = quota();
            if (figure == null
                    || figure.elsewhere() == 0
                    || counter.is(Counter.BLOCKED | Counter.PAUSED)
                    || limiter.blocks.nanos(limiter.rule, counter.key()) > 0) {
                return own;
            }
            Duration elsewhere = Duration.ofMillis(figure.firstMillis());
            return elsewhere.compareTo(own.resetAfter()) < 0 ? new Quota(own.limit(), own.remaining(), elsewhere) : own;
        });
    }
}
