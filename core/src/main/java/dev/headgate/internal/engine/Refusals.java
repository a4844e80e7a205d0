package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.share.Verdict;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a refusal final. Of several spent rules, the one that keeps a request out for longest tells when to retry. */
final class Refusals {
    private Refusals() {}

    /** Refuses a request at an obstacle. Each rule from there on that it breaks may ban it; one counts the refusal. */
    static Decision refuse(Charge obstacle, Patience patience) {
        return refuse(obstacle, patience, obstacle.limiter.tally.told.trace());
    }

    /** The same for a request that has waited, and whose trace is not this thread's. */
    static Decision refuse(Charge obstacle, Patience patience, Consumer<Decision> trace) {
        Charge told = breach(obstacle);
        for (Charge charge = obstacle.next; charge != null; charge = charge.next) {
            if (keepsOut(charge, patience) && retryNanos(breach(charge)) > retryNanos(told)) {
                told = charge;
            }
        }
        return counted(told, trace);
    }

    /** Refuses a request that has stopped waiting. It has breached nothing. */
    static Decision dismiss(Charge obstacle, boolean shed, long leastRetryNanos, Consumer<Decision> trace) {
        obstacle.state = Charge.REFUSED;
        Unsettled.shortenRetry(obstacle);
        obstacle.nanos = Math.max(obstacle.nanos, leastRetryNanos);
        obstacle.verdict = shed ? Verdict.UNAVAILABLE : obstacle.verdict;
        return counted(obstacle, trace);
    }

    private static Decision counted(Charge charge, Consumer<Decision> trace) {
        if (charge instanceof RankedCharge ranked) {
            ranked.rejected();
        }
        return charge.limiter.tally.counted(of(charge), charge.counter.key(), trace);
    }

    /** Returns a refusal that was made elsewhere, or that of one of these charges if it lasts longer. Bans nobody. */
    static Decision prolong(Decision refusal, @Nullable Charge head) {
        Decision told = refusal;
        long longest = weight(refusal);
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (keepsOut(charge, Patience.AS_RULED) && retryNanos(charge) > longest) {
                longest = retryNanos(charge);
                told = of(charge);
            }
        }
        return told;
    }

    /** Of several decisions, the one with the longest wait is told, and before it a refusal that no wait mends. */
    static long weight(Decision decision) {
        boolean forGood = decision.outcome() == Outcome.MISSING_KEY || decision.outcome() == Outcome.TOO_COSTLY;
        return forGood ? Long.MAX_VALUE : decision.retryAfter().toNanos();
    }

    /** Returns the refusal that a refused charge stands for. */
    static Refusal of(Charge charge) {
        RefusalCause cause = switch (charge.verdict) {
            case FULL ->
                charge.tooCostly()
                        ? RefusalCause.TOO_COSTLY
                        : charge.banned()
                                ? RefusalCause.BANNED
                                : charge.paused() ? RefusalCause.PAUSED : RefusalCause.WINDOW_FULL;
            case OVERLOADED -> RefusalCause.WINDOW_FULL;
            case EMPTY -> RefusalCause.SHARE_EMPTY;
            default -> RefusalCause.UNAVAILABLE;
        };
        if (cause == RefusalCause.WINDOW_FULL && charge.limiter.window.adapts() && charge.allowance.capacity() > 0) {
            cause = RefusalCause.OVERLOAD;
        }
        long retry = cause == RefusalCause.TOO_COSTLY ? 0 : retryNanos(charge);
        return new Refusal(cause, charge.limiter.rule, charge.allowance.capacity(), retry);
    }

    private static boolean keepsOut(Charge charge, Patience patience) {
        charge.state = Admission.refuses(charge) ? Charge.REFUSED : 0;
        return charge.refused()
                && charge.verdict == Verdict.FULL
                && charge.nanos > patience.inQueue(charge)
                && !charge.awaitsOthers();
    }

    private static long retryNanos(Charge charge) {
        return charge.tooCostly() ? Long.MAX_VALUE : charge.nanos + charge.limiter.clock.lagNanos();
    }

    /** Bans the key if its rule says so, and it has used what it was allowed. */
    private static Charge breach(Charge charge) {
        charge.state = Charge.REFUSED;
        Unsettled.shortenRetry(charge);
        if (!charge.inDoubt()
                && charge.limiter.bans.any()
                && charge.verdict == Verdict.FULL
                && !charge.banned()
                && !charge.paused()
                && charge.cost <= charge.allowance.capacity()) {
            charge.nanos = Math.max(charge.nanos, charge.limiter.bans.ban(charge));
        }
        return charge;
    }
}
