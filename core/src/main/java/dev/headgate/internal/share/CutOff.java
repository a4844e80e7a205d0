package dev.headgate.internal.share;

import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.OnFailure;
import dev.headgate.internal.window.Counter;
import dev.headgate.rule.Rule;

/** How a shared rule decides while a key's shard is out of reach or cooling down. Needs the counter's lock. */
final class CutOff {
    private final FleetView fleet;
    private final Outbox outbox;

    CutOff(FleetView fleet, Outbox outbox) {
        this.fleet = fleet;
        this.outbox = outbox;
    }

    boolean affects(Counter counter) {
        return fleet.degraded() && !outbox.shard(counter.key()).sharing();
    }

    Verdict check(Rule rule, Counter counter, int cost, long now) {
        int share = share(counter, cost);
        counter.advance(now, share);
        OnFailure policy = rule.onFailure();
        if (policy != OnFailure.LOCAL
                && (rule.consistency() == Consistency.EXACT
                        || !outbox.shard(counter.key()).coolingDown())) {
            return policy == OnFailure.DENY ? Verdict.UNAVAILABLE : Verdict.SPEND;
        }
        if (Shares.fits(counter, cost, share)) {
            return Verdict.SPEND;
        }
        return Shares.fits(counter, cost, counter.limit()) ? Verdict.EMPTY : Verdict.FULL;
    }

    /** The last share, but no less than a cold one; an equal split of a key that is not busy; at least one request. */
    int share(Counter counter, int cost) {
        Claim claim = Claim.of(counter);
        int limit = counter.limit();
        int equal = limit / fleet.members();
        int share = claim == null ? equal : claim.outageShare(equal);
        return Math.min(limit, Math.max(cost, share));
    }
}
