package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Refill;
import org.jspecify.annotations.Nullable;

/**
 * Judges a request that the node's share does not cover. It is the same on every node, and only reads its {@link Claim}.
 *
 * <ol>
 *   <li>Refuse, if the client is known to be over its limit.
 *   <li>Admit on the node's part of the tolerance, if a wait would be noticed.
 *   <li>Wait for a top-up.
 *   <li>Give up, if none can come in time.
 * </ol>
 *
 * @param usable the node's share
 */
record Ladder(
        SharedRule rule, Counter counter, Share share, Demand demand, Waiting waiting, Outlook outlook, int usable) {
    /** The master rounds times up to milliseconds. */
    private static final long ROUNDING_NANOS = 2_000_000;

    /** The {@code need} is the cost with that of the requests ahead. A ticket is given only if its request waits. */
    Verdict climb(int cost, long need, boolean hasty, @Nullable Ticket waits, long now) {
        long since = waits == null ? now : waits.since();
        boolean late = waits != null && now >= waits.deadline();
        boolean fitsLimit = Shares.fits(counter, need, counter.limit());
        boolean full = (!fitsLimit && (hasty || spent(waits == null ? cost : 0, cost, now)))
                || outlook.full(counter, cost, since, now, hasty, rule.fleet.latenessNanos());
        if (fitsLimit && mayOwe(cost, need, hasty, full, now)) {
            return hasty ? Verdict.OVERDRAW : Verdict.OWE;
        }
        if (!hasty && !late && awaitsOwnRoom(cost, need)) {
            return Verdict.WAIT;
        }
        if (full) {
            return Verdict.FULL;
        }
        if (outlook.overloaded(counter, since, hasty)
                || (outlook.pooled() && outlook.over(counter, since) && !waiting.isFirst(waits))) {
            return Verdict.OVERLOADED;
        }
        if (hasty) {
            return Verdict.EMPTY;
        }
        if (!late && !outlook.stuck(counter, cost, now) && (waits != null || waiting.size() < rule.mostWaiting())) {
            return Verdict.WAIT;
        }
        // Room that does not come is the client's doing only if it is at its limit.
        boolean atLimit = !fitsLimit || cost > counter.remaining(now) || outlook.over(counter, since);
        return atLimit ? Verdict.OVERLOADED : Verdict.UNAVAILABLE;
    }

    private boolean spent(int uncounted, int cost, long now) {
        return cost > counter.limit()
                || demand.spent(
                        counter, rule.refilledByMaster(counter), uncounted, cost, rule.fleet.latenessNanos(), now);
    }

    /**
     * The fair shares of a sliding window lose a few percent to chance, and owing makes up for that. What passes a bucket's
     * limit must be refilled first, which would make a Retry-After that other nodes have given too short.
     */
    private boolean mayOwe(int cost, long need, boolean hasty, boolean full, long now) {
        boolean nearlyEmpty = counter.window().refills() && counter.remaining(now) - need < rule.tolerated(counter);
        boolean worthIt = hasty ? !full : (slidesFairly() || (!full && !nearlyEmpty)) && underCeiling(need, now);
        return worthIt
                && rule.mayOwe(hasty)
                && share.mayOwe(cost, counter.used() - usable, rule.overdraft(counter), hasty, rule.fleet);
    }

    /** Another node's settlement may have used this node's part of the tolerance. */
    private boolean underCeiling(long need, long now) {
        return need + counter.used() + counter.elsewhere(now) <= (long) counter.limit() + rule.tolerated(counter);
    }

    /** A thin share would stand idle between requests for a good part of a short window, unless they wait for it. */
    private boolean awaitsOwnRoom(int cost, long need) {
        return slidesFairly()
                && need <= usable
                && usable < counter.limit()
                && Wants.idlesOften(usable, cost)
                && Wants.isQuick(counter, rule.fleet);
    }

    private boolean slidesFairly() {
        return outlook.contended() && counter.window().slides();
    }

    /** Returns how long this node's own usage keeps a request out, whatever its share. */
    long nanosUntilOwnRoom(int cost, boolean hasty, long now) {
        Refill bucket = hasty ? null : rule.refilledByMaster(counter);
        return bucket == null
                ? Shares.nanosUntilFits(counter, cost, counter.limit(), now)
                : bucket.nanosFor(bucket.tokensIn(bucket.aloneNanos(now)) + cost - counter.limit());
    }

    /** Returns how long a refused request should stay away, which is at least {@code own}. */
    long retryNanos(int cost, long own, boolean hasty, Verdict verdict, long now) {
        long full = outlook.nanosUntilRoom(counter, cost, now);
        // The time has been on its way, and a retry must find it over on every node.
        long known = Math.max(own, full == 0 ? 0 : full + rule.fleet.roundTripNanos() + ROUNDING_NANOS);
        Refill bucket = hasty ? null : rule.refilledByMaster(counter);
        if (verdict == Verdict.FULL && (known > 0 || waiting.isEmpty())) {
            return known;
        }
        if (bucket != null) {
            return Math.max(known, bucket.nanosFor(cost));
        }
        if (verdict == Verdict.FULL) {
            return counter.nanosUntilRenewed(now); // the room is taken by requests that are still waiting
        }
        long refill = Shares.nanosUntilFits(counter, cost, usable, now);
        if (outlook.contended() && cost <= usable) {
            return Math.max(known, refill);
        }
        long topUp = Math.max(known, outlook.askAt() - now) + rule.fleet.leadNanos();
        return Math.max(own, Math.min(refill, topUp));
    }
}
