package dev.headgate.share;

import dev.headgate.config.RedisSettings;
import dev.headgate.share.Report.Ask;
import dev.headgate.share.Report.Entry;
import dev.headgate.share.Report.Grant;
import dev.headgate.window.Counter;
import dev.headgate.window.Usage;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Decides what a node says of one key, and what it makes of the answer. Each method needs the counter's lock. */
final class Negotiator {
    /** The log entries that the master keeps of a full window, divided among the nodes by their usage. */
    private static final int ENTRIES_PER_LIMIT = 68;

    private static final int FEWEST_ENTRIES = 12;
    /** About the time that a near node takes to answer a notice. */
    private static final long YIELD_NANOS = 500_000;

    private static final double MARGIN_DEVIATIONS = 3;

    private final Standing standing;
    private final long intervalNanos;
    private final long leaseNanos;

    Negotiator(RedisSettings settings, Standing standing) {
        this.standing = standing;
        this.intervalNanos = settings.reportInterval().toNanos();
        this.leaseNanos = settings.lease().toNanos();
    }

    /** Returns the key's entry for a report, or null if there is nothing to say. Gives up what is not needed. */
    @Nullable
    Entry describe(SharedRule rule, Counter counter, int sequence, long now) {
        counter.advance(now, rule.share(counter, now));
        Claim claim = Claim.of(counter);
        Ask ask = claim == null ? Ask.NOTHING : ask(rule, counter, claim, now);
        if (counter.used() == 0 && ask.isNothing() && !counter.is(Counter.REPORTED)) {
            return null;
        }
        counter.set(Counter.REPORTED);
        if (claim != null) {
            claim.awaited = ask.isNothing() ? 0 : sequence;
            claim.owedReported = ask.owed();
        }
        long entries = (long) ENTRIES_PER_LIMIT * counter.used() / Math.max(1, counter.limit());
        // Overdrafts that fill a bucket between them can never be covered, so they must drain by themselves.
        int unbacked = claim != null && claim.elsewhere >= counter.limit() ? 0 : ask.owed();
        counter.backedBy(Math.max(ask.keep(), counter.used() - unbacked));
        List<Usage> usage = counter.summarize((int) Math.max(FEWEST_ENTRIES, Math.min(255, entries)), now);
        boolean holdsPermits = counter.window().holdsPermits() && counter.used() > 0;
        if (holdsPermits) {
            // Permits are leased like shares, so that those of a dead node come back.
            usage = List.of(new Usage(counter.used(), leaseNanos));
        }
        if (holdsPermits || ask.keep() > 0 || ask.owed() > 0) {
            rule.outbox.touch(counter);
        }
        long windowMillis = TimeUnit.NANOSECONDS.toMillis(
                counter.window().holdsPermits() ? leaseNanos : counter.window().nanos() + 999_999);
        var terms = new Report.Terms(counter.limit(), windowMillis, rule.tolerated(counter), rule.exact());
        return new Entry(rule.outbox.name(counter.key()), counter.serial(), terms, usage, ask);
    }

    private Ask ask(SharedRule rule, Counter counter, Claim claim, long now) {
        int limit = counter.limit();
        boolean yielding = claim.yielding && claim.waiting == 0;
        claim.yielding = false;
        claim.released = false;
        if (counter.is(Counter.RETIRED) || standing.leaving()) {
            claim.share = 0;
            return Ask.NOTHING;
        }
        claim.sample(now, counter.window().nanos());
        long horizon = intervalNanos + intervalNanos / 5;
        // A share that would sit idle between rare requests is worth more in the pool.
        boolean steady = !rule.exact() && claim.expected(horizon) >= claim.cost;
        int waited = claim.waiting == 0 ? 0 : (int) Math.min(limit, (long) counter.used() + claim.waiting);
        int least = Math.max(waited, steady ? claim.shareFor(counter, standing.leadNanos(), 0, now) : 0);
        int want = Math.max(least, steady ? claim.shareFor(counter, horizon, MARGIN_DEVIATIONS, now) : 0);
        double demand = counter.window().holdsPermits()
                ? want
                : claim.expected(counter.window().nanos());
        if (steady && claim.contended) {
            // Fairness goes by whole windows. The discount keeps a noisy estimate from holding room idle.
            want = (int) Math.max(want, Math.min(limit, 0.75 * demand));
        } else if (claim.owed > 0 && !claim.contended) {
            // One in hand, should the next request come while this node owes again.
            want = (int) Math.max(want, Math.min(limit, (long) counter.used() + claim.cost));
        }
        if (!claim.recalled && want <= rule.coldShare(counter) && claim.owed == 0 && claim.waiting == 0) {
            claim.share = 0;
            if (now >= claim.fullUntil) {
                return Ask.NOTHING;
            }
        }
        boolean frozen = rule.outbox.shard(counter.key()).coolingDown();
        int keep = frozen ? claim.held(limit) : Math.min(claim.leased(limit, now), want);
        if (yielding && !frozen) {
            // A near node can have its share back in a moment; a far one keeps enough for a round trip.
            keep = Math.min(
                    keep, standing.far() ? claim.shareFor(counter, standing.leadNanos(), 1, now) : counter.used());
        }
        claim.hold(keep, limit);
        return new Ask(keep, least, want, (int) demand, claim.cost, claim.owed, claim.waiting > 0, yielding);
    }

    /** Applies a grant, and returns whether the requests that wait for it should look again. */
    boolean accept(SharedRule rule, Counter counter, Claim claim, Entry entry, Grant grant, long sentAt, long now) {
        Ask ask = entry.ask();
        counter.advance(now, rule.share(counter, now));
        // A recall may have turned the cold share into a stored one since the report left.
        int converted = claim.share > ask.keep() ? claim.share : 0;
        claim.hold(Math.max(grant.share(), converted), entry.terms().limit());
        claim.leasedUntil = sentAt + leaseNanos;
        claim.elsewhere = grant.elsewhere();
        claim.contended = grant.contended();
        if (grant.covered()) {
            claim.forgive(claim.owedReported);
            counter.backedBy(Math.max(claim.share, counter.used() - claim.owed));
        }
        long roundTrip = standing.roundTripNanos();
        claim.fullUntil = grant.fullMillis() == 0 ? 0 : now + grant.fullMillis() * 1_000_000 - roundTrip / 2;
        // Asking again now and then finds room that a refund has freed, should the notice of it be lost.
        long quiet = Math.min(intervalNanos, grant.retryMillis() * 1_000_000 - roundTrip);
        int share = rule.share(counter, now);
        boolean unserved = claim.waiting > 0 && !Shares.fits(counter, claim.waiting, share);
        // A near node keeps asking until a waiting request of its own has been turned down.
        boolean settled = standing.far() || (ask.waiting() && unserved) || grant.contended() || grant.fullMillis() > 0;
        claim.quietUntil =
                settled && quiet > 0 ? now + quiet : 0; // not `now`: a request may have read the time earlier
        long beyond = claim.quietUntil == 0 ? 0 : grant.retryMillis() - quiet / 1_000_000;
        claim.quietBeyondMillis = (int) Math.min(Integer.MAX_VALUE, beyond);
        claim.lookAt = SharedRule.halfway(counter, share);
        if (claim.share > 0) {
            rule.outbox.touch(counter);
        }
        boolean askAgain = grant.retryMillis() == 0 && (unserved || claim.owed > 0);
        if (grant.share() < ask.keep() || counter.is(Counter.RETIRED)) {
            rule.outbox.hurry(counter);
        } else if (askAgain) {
            rule.outbox.hurryAfter(ask.waiting() ? YIELD_NANOS : 0, counter);
        }
        return !unserved || !askAgain || Shares.fits(counter, claim.cost, share);
    }

    /** Withdraws the cold share. What is needed of it stays as a stored share, which the master has room for. */
    void recall(SharedRule rule, Counter counter, long now) {
        Claim claim = Claim.on(counter, now);
        if (!claim.recalled) {
            claim.hold(rule.share(counter, now), counter.limit());
            claim.leasedUntil = Math.max(claim.leasedUntil, now + intervalNanos);
            claim.recalled = true;
        }
        rule.outbox.hurry(counter);
    }

    /** Offers up the idle part of a stored share. */
    void trim(SharedRule rule, Counter counter, long now) {
        Claim claim = Claim.of(counter);
        if (claim != null && (claim.share > 0 || claim.released)) {
            counter.advance(now, rule.share(counter, now));
            claim.yielding = claim.share > counter.used();
            rule.outbox.hurry(counter);
        }
    }
}
