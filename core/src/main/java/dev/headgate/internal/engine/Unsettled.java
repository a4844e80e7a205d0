package dev.headgate.internal.engine;

import dev.headgate.annotations.Count;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import java.util.concurrent.TimeUnit;

/**
 * Under {@code count}, a call is charged before it is known to count, so that parallel ones cannot pass the limit. Such
 * charges earn no ban, and under {@code count: failures} a request that finds them in its way waits for their end.
 */
final class Unsettled {
    static final long WAIT_NANOS = TimeUnit.SECONDS.toNanos(3);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Under the wait, so that waiting ends the doubt although the master rounds times up. */
    private static final long RECENT_NANOS = WAIT_NANOS * 2 / 3;

    private Unsettled() {}

    /** Needs the counter's lock. */
    static void admitted(Charge charge) {
        if (charge.counter.used() == charge.cost) {
            charge.counter.unset(Counter.CALLS); // calls whose end was never told have expired
        }
        charge.state = charge.cost > 0 && charge.counter.beginCall() ? Charge.PENDING : Charge.OPEN;
    }

    /** Whether a refused charge may fit once the calls in flight have ended. Needs the counter's lock. */
    static boolean mayMakeRoom(Charge charge, long now) {
        Counter counter = charge.counter;
        if (counter.blockedNanos(now) > 0
                || charge.cost > counter.limit()
                || (charge.verdict != Verdict.FULL && charge.verdict != Verdict.OVERLOADED)) {
            return false;
        }
        // Other nodes do not say which of their calls have ended, so the recent ones may not have.
        boolean recent = counter.elsewhere(now) > 0
                && (counter.window().slides()
                        ? counter.window().nanos() - counter.elsewhereNanos(now) < RECENT_NANOS
                        : charge.limiter.count == Count.FAILURES && charge.limiter.bans.any());
        return (counter.is(Counter.CALLS) && counter.used() > 0) || recent || charge.cost <= counter.remaining(now);
    }

    /** Only a sliding window tells the age of other nodes' usage. Under any other, the wait itself ends that doubt. */
    static void waited(Charge charge) {
        if (charge.inDoubt() && !charge.limiter.window.slides() && !charge.counter.is(Counter.CALLS)) {
            charge.obstacle = 0;
        }
    }

    /** A client that only calls in flight keep out should come back soon. */
    static void shortenRetry(Charge charge) {
        if (charge.awaitsOthers() && charge.counter.is(Counter.CALLS)) {
            charge.nanos = Math.min(charge.nanos, RETRY_NANOS);
        }
    }
}
