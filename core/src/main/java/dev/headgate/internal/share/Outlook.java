package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;

/**
 * What the master last said of a key, beyond this node's share. It is the only ground for refusing a request that the
 * node's own count would admit, and it lapses by itself.
 *
 * @param pooled whether it is overloaded, and room goes to whoever asks first
 * @param limit the limit that it was said under; a higher one voids it
 * @param cost the cheapest request that it speaks of
 * @param roomAt until when the window has no room for that
 * @param overUntil until when the client is sure to be over its limit, by the arrival of its requests
 * @param askAt before this time, asking for more is pointless
 */
record Outlook(Supply supply, boolean pooled, int limit, int cost, long roomAt, long overUntil, long askAt) {
    static final Outlook OPEN = new Outlook(Supply.OPEN, false, 0, 1, Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);

    private static final long MILLI = 1_000_000;

    /** A refusal stands for a little while, so that an overloaded key is not asked about without pause. */
    private static final long SHORTEST_QUIET_NANOS = 20 * MILLI;

    enum Supply {
        /** There is more to be had. */
        OPEN,
        /** The node got less than it wanted. */
        SCARCE,
        /** A waiting request is not covered yet, but other nodes' room is on its way. */
        PENDING,
        /** It is not covered, and no room will come in time: the window is full, or a silent node holds it. */
        STUCK,
        /** Demand stays over the limit, and the share is the node's fair part. */
        CONTENDED
    }

    static Outlook of(Window window, Entry entry, Grant grant, long sentAt, long now, FleetView fleet) {
        Report.Ask ask = entry.ask();
        long retry = grant.retryMillis() * MILLI;
        Supply supply = grant.share() < ask.want() ? Supply.SCARCE : Supply.OPEN;
        if (grant.sharing() == Sharing.FAIR) {
            supply = Supply.CONTENDED;
        } else if (ask.need() > 0 && grant.share() <= ask.keep() && grant.share() < ask.need()) {
            supply = retry > fleet.latenessNanos() ? Supply.STUCK : Supply.PENDING;
        }
        // Counted from the sending, a time is never too late, and a new ask arrives just as it is due.
        long overUntil = window.surelyCounts(sentAt + Math.max(-Integer.MAX_VALUE, grant.overMillis()) * MILLI, now);
        long roomAt = grant.fullMillis() == 0 ? Long.MIN_VALUE : (sentAt + now) / 2 + grant.fullMillis() * MILLI;
        // Asking again now and then finds room that a refund has freed, should the notice of it be lost.
        long askAt = sentAt + Math.min(fleet.intervalNanos(), retry);
        if (overUntil > now) {
            long renewAt = overUntil - 2 * (now - sentAt) - SHORTEST_QUIET_NANOS;
            askAt = Math.min(askAt, Math.max(renewAt, Math.min(overUntil, now + SHORTEST_QUIET_NANOS)));
        }
        return new Outlook(
                supply, grant.sharing() == Sharing.POOLED, entry.terms().limit(), ask.cost(), roomAt, overUntil, askAt);
    }

    /** Takes on a notice, which speaks of the cheapest request. With 0, it says that there is room. */
    Outlook fullUntil(Counter counter, long until) {
        Supply kept = contended() ? supply : Supply.OPEN;
        if (until == 0) {
            return new Outlook(kept, pooled, limit, cost, Long.MIN_VALUE, overUntil, Long.MIN_VALUE);
        }
        if (cost > 1 && roomAt >= until) {
            return this;
        }
        long known = limit >= counter.limit() ? overUntil : Long.MIN_VALUE;

        return new Outlook(kept, pooled, counter.limit(), 1, until, known, Math.min(askAt, until));
    }

    /** What has not come at once is not asked for at the same pace. */
    Outlook polledAfter(long time) {
        return supply == Supply.PENDING && time > askAt
                ? new Outlook(supply, pooled, limit, cost, roomAt, overUntil, time)
                : this;
    }

    Outlook uncontended() {
        return new Outlook(Supply.SCARCE, false, limit, cost, roomAt, overUntil, askAt);
    }

    /** Whether a request that has waited {@code since} then can be refused. A hasty one cannot wait to be sure. */
    boolean full(Counter counter, int requested, long since, long now, boolean hasty, long latenessNanos) {
        // Usage that lasts longer than any request has waited would be there even if none had.
        boolean lasts = counter.window().certainNanos(roomAt - since) > latenessNanos;
        return speaksOf(counter, requested) && now < roomAt && (hasty || lasts || over(since));
    }

    boolean overloaded(Counter counter, long since, boolean hasty) {
        return contended() && limit >= counter.limit() && (hasty || over(since));
    }

    boolean stuck(Counter counter, int requested, long now) {
        return supply == Supply.STUCK && speaksOf(counter, requested) && now < askAt;
    }

    /** Whether the client was sure to be over the limit that it has now, which may have been raised. */
    boolean over(Counter counter, long since) {
        return limit >= counter.limit() && over(since);
    }

    private boolean over(long since) {
        return since <= overUntil;
    }

    boolean contended() {
        return supply == Supply.CONTENDED;
    }

    boolean scarce() {
        return supply != Supply.OPEN;
    }

    /** A request that this outlook could not refuse needs a new one, unless the last was asked for its sake. */
    long askForWaitersAt(long now) {
        return supply == Supply.PENDING || (contended() && over(now)) ? askAt : Long.MIN_VALUE;
    }

    /** Returns how long the window is known to have no room. What a dearer request lacks comes at an even pace. */
    long nanosUntilRoom(Counter counter, int requested, long now) {
        if (now >= roomAt || !speaksOf(counter, requested)) {
            return 0;
        }
        long window = counter.nanosUntilRenewed(now);
        double dearer = (double) counter.window().nanos() * (requested - cost) / Math.max(1, limit);
        return Math.max(roomAt - now, Math.min(window, roomAt - now + (long) dearer));
    }

    private boolean speaksOf(Counter counter, int requested) {
        return limit >= counter.limit() && requested >= cost;
    }
}
