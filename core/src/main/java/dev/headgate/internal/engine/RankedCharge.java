package dev.headgate.internal.engine;

import dev.headgate.internal.share.Ticket;
import dev.headgate.internal.share.Verdict;
import dev.headgate.internal.window.Counter;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A charge under a rule with {@code priority} or {@code fairBy}, which knows its class and its tenant. It tells its key's
 * {@link Division} what becomes of it. Its methods need the counter's lock.
 */
final class RankedCharge extends Charge {
    /** The order of a queue: by class, then light tenants, and then the heavy ones in turn. */
    static final Comparator<Charge> QUEUE_ORDER = Comparator.comparing(
                    (Charge charge) -> charge instanceof RankedCharge ranked ? ranked.id.priority() : Ranking.USUAL)
            .thenComparing(
                    charge -> !(charge instanceof RankedCharge ranked && ranked.flow != null && ranked.flow.light))
            .thenComparingLong(
                    charge -> charge instanceof RankedCharge ranked && ranked.flow != null ? ranked.flow.turn : 0);

    final Flow.Id id;

    @Nullable
    Flow flow;

    /** Whether it was last refused for the sake of others, and not by the limit itself. */
    boolean shed;

    private final Divisions divisions;
    private @Nullable Division division;
    private boolean arrived;
    private boolean turnedAway;

    RankedCharge(Charge plain, Flow.Id id, Divisions divisions) {
        super(plain.limiter, plain.counter, plain.allowance, plain.cost, plain.estimate);
        this.id = id;
        this.divisions = divisions;
    }

    /** Calls of one bundle that meet at a counter count for the first one's class and tenant. */
    @Override
    Charge mergedAs(Charge sum) {
        return new RankedCharge(sum, id, divisions);
    }

    /** Returns what becomes of it, given the verdict of the rule's limit. */
    Verdict judge(Verdict ofLimit, long now, @Nullable Ticket ticket) {
        shed = false;
        // Waiting would not mend these, so they are nobody's demand.
        boolean hopeless = cost == 0
                || cost > allowance.capacity()
                || ofLimit == Verdict.UNAVAILABLE
                || counter.is(Counter.PAUSED)
                || counter.blockedNanos(now) > 0;
        Division current = hopeless ? null : divisions.of(this, now);
        division = current;
        if (current == null) {
            return ofLimit;
        }
        boolean behind = counter.is(Counter.QUEUED) && !first && (ticket == null || !ticket.waits());
        Verdict judged =
                behind ? current.judgeBehindOthers(this, now, ticket) : current.judge(this, ofLimit, now, ticket);
        if (judged == Verdict.WAIT) {
            arrive(now);
        }
        return judged;
    }

    /** It counts as demand once this rule has had the last word, so that what another rule refuses does not. */
    private void arrive(long now) {
        if (!arrived && division != null && flow != null) {
            arrived = true;
            division.arrive(flow, cost, now);
        }
    }

    void admitted(long now) {
        arrive(now);
        divisions.classes(limiter.rule).add(id.priority(), ClassTally.Fate.ALLOWED);
        if (division != null && flow != null) {
            division.admit(flow, cost, now);
        }
    }

    /** Returns how long it should stay away. */
    long turnAway(long now, @Nullable Ticket ticket) {
        arrive(now);
        long forOthers = division == null || flow == null ? 0 : division.refuse(flow, cost, turnedAway, now);
        turnedAway = true;
        if (limiter.shadow) {
            divisions.classes(limiter.rule).add(id.priority(), ClassTally.Fate.SHADOWED);
        }
        // The master must not take what is shed for demand, or it would move shares to where nothing is to be served.
        return shed && limiter.window.hasRate()
                ? forOthers
                : shed && !limiter.window.adapts() ? 0 : limiter.shares.refuse(counter, cost, now, verdict, ticket);
    }

    void rejected() {
        divisions.classes(limiter.rule).add(id.priority(), ClassTally.Fate.REJECTED);
    }

    @Override
    void refunded(int amount, long now) {
        if (division != null && flow != null) {
            division.refund(flow, amount, nanos, now);
        }
    }

    @Override
    void recorded(int amount, long now) {
        Division current = amount == 0 ? null : divisions.of(this, now);
        if (current != null) {
            current.record(id, amount, counter, now);
        }
    }
}
