package dev.headgate.share;

import dev.headgate.annotations.Consistency;
import dev.headgate.rule.Rule;
import dev.headgate.window.Counter;
import dev.headgate.window.KeyTable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A request's view of a rule that the fleet shares.
 *
 * <p>A node admits while its own usage stays within the larger of its cold share and its stored share. A far node
 * may also owe a little, until the master has covered it. The master keeps the sum of all that within the limit, so
 * the ceiling does not depend on when messages arrive.
 */
final class SharedRule extends Shares {
    /** Demand for a key is measured once it has used more than this part of its cold share. */
    private static final int UNWATCHED_PART = 8;

    final Marks.OfRule marks;
    final Outbox outbox;
    private final CutOff cutOff;
    private final Node node;
    private final Standing standing;
    private final long heedNanos;
    private volatile Rule rule;
    private volatile boolean exact;

    SharedRule(String id, Rule rule, KeyTable table, Node node) {
        super(table);
        this.node = node;
        this.standing = node.standing;
        this.heedNanos = 2 * node.settings.reportInterval().toNanos();
        this.outbox = new Outbox(id, node);
        this.cutOff = new CutOff(standing, outbox);
        this.marks = node.marks.of(id);
        this.rule = rule;
        this.exact = rule.consistency() == Consistency.EXACT;
    }

    @Override
    public void follow(Rule changed) {
        super.follow(changed);
        rule = changed;
        exact = changed.consistency() == Consistency.EXACT;
    }

    @Override
    public int share(Counter counter, long now) {
        Claim claim = Claim.of(counter);
        return claim == null
                ? coldShare(counter)
                : Math.max(claim.leased(counter.limit(), now), claim.recalled ? 0 : coldShare(counter));
    }

    int coldShare(Counter counter) {
        return exact ? 0 : standing.coldShare(counter.limit());
    }

    @Override
    public Verdict check(Counter counter, int cost, long now, boolean mayWait) {
        // Most keys are queued for a report already, and far from needing more than their cold share.
        if (counter.attachment() == null && counter.isAll(Counter.KNOWN | Counter.DIRTY) && !standing.degraded()) {
            int cold = coldShare(counter);
            counter.advance(now, cold);
            if (fits(counter, cost, cold / UNWATCHED_PART)) {
                return Verdict.ADMIT;
            }
        }
        return checkClosely(counter, cost, now, mayWait);
    }

    private Verdict checkClosely(Counter counter, int cost, long now, boolean mayWait) {
        if (!counter.is(Counter.KNOWN)) {
            counter.set(Counter.KNOWN);
            marks.applyTo(counter, now);
        }
        if (cutOff.affects(counter)) {
            return cutOff.check(rule, counter, cost, now);
        }
        int share = share(counter, now);
        counter.advance(now, share);
        return fits(counter, cost, share) ? Verdict.SPEND : checkBeyondShare(counter, cost, now, mayWait);
    }

    private Verdict checkBeyondShare(Counter counter, int cost, long now, boolean mayWait) {
        if (!fits(counter, cost, counter.limit())) {
            return Verdict.FULL;
        }
        Claim claim = Claim.on(counter, now);
        if (claim.recalled && !marks.recalled(counter.key(), now)) {
            claim.recalled = false;
            return check(counter, cost, now, mayWait);
        }
        if (claim.ofLimit < counter.limit()) {
            // What was full under the old limit has room under this one.
            claim.hold(claim.share, counter.limit());
            claim.fullUntil = 0;
            claim.quietUntil = 0;
        }
        if (now < claim.fullUntil) {
            return Verdict.FULL;
        }
        if (standing.far() && !exact) {
            return mayOwe(counter, claim, cost) ? Verdict.OWE : Verdict.EMPTY;
        }
        if (now < claim.quietUntil) {
            return Verdict.EMPTY;
        }
        if (exact) {
            return mayWait ? Verdict.WAIT : cutOff.check(rule, counter, cost, now);
        }
        return mayWait && outbox.shard(counter.key()).prompt() ? Verdict.WAIT : Verdict.EMPTY;
    }

    private boolean mayOwe(Counter counter, Claim claim, int cost) {
        int overdraft = standing.overdraft(tolerated(counter));
        return overdraft > 0 && (claim.owed == 0 || (!claim.contended && cost <= overdraft - claim.owed));
    }

    @Override
    public void charged(Counter counter, int cost, long now, Verdict verdict) {
        outbox.touch(counter);
        Claim claim = Claim.of(counter);
        if (claim != null) {
            claim.offer(cost, now);
            if (verdict == Verdict.OWE) {
                claim.owed += cost;
            } else if (claim.owed > 0) {
                claim.forgive(claim.owed); // the usage is within the share again
            }
            if (verdict == Verdict.OWE || counter.used() >= claim.lookAt) {
                consider(counter, claim, now);
            }
        } else if (counter.used() > cost && counter.used() > coldShare(counter) / UNWATCHED_PART) {
            // Start measuring demand early enough to ask before the cold share runs out.
            int spare = coldShare(counter) - counter.used();
            Claim.on(counter, now).lookAt = counter.used() + Math.max(spare / 8, Math.min(spare / 2, 4 * cost));
        }
    }

    /** Asks for a top-up if the share would not last until one could arrive. */
    private void consider(Counter counter, Claim claim, long now) {
        if (exact || claim.awaited != 0 || counter.is(Counter.URGENT) || now < claim.quietUntil) {
            return;
        }
        int share = share(counter, now);
        claim.sample(now, counter.window().nanos());
        claim.lookAt = halfway(counter, share);
        // The others should hear at once if this request has filled the window.
        boolean filled = !claim.contended && counter.used() >= counter.limit() - claim.elsewhere;
        if (claim.owed > 0 || filled || claim.shareFor(counter, standing.leadNanos(), 2, now) > share) {
            outbox.hurry(counter);
        }
    }

    static int halfway(Counter counter, int share) {
        return counter.used() + Math.max(1, (share - counter.used()) / 2);
    }

    @Override
    public long refuse(Counter counter, int cost, long now, Verdict verdict) {
        long ownWait = super.refuse(counter, cost, now, verdict);
        if (cost > counter.limit()) {
            return ownWait;
        }
        Claim claim = Claim.on(counter, now);
        if (cost == 1 && ownWait > heedNanos() && !counter.window().holdsPermits()) {
            claim.pause();
            long wait = Math.max(ownWait, claim.fullUntil - now);
            counter.markSpent(now + wait);
            return wait;
        }
        if (claim.paused()) {
            outbox.touch(counter);
        }
        claim.offer(cost, now);
        if (cutOff.affects(counter)) {
            return verdict == Verdict.UNAVAILABLE
                    ? Shard.PROBE_NANOS
                    : nanosUntilFits(counter, cost, cutOff.share(counter, cost), now);
        }
        if (verdict != Verdict.WAIT && ownWait == 0 && now >= claim.quietUntil && claim.awaited == 0) {
            outbox.hurry(counter);
        }
        int share = share(counter, now);
        long refill = nanosUntilFits(counter, cost, share, now);
        if (claim.contended && cost <= share) {
            return refill;
        }
        long quiet = now < claim.quietUntil ? claim.quietUntil - now + claim.quietBeyondMillis * 1_000_000L : 0;
        long topUp = quiet + standing.leadNanos();
        return Math.max(
                ownWait,
                Math.min(
                        refill,
                        now < claim.fullUntil && cost == 1
                                ? claim.fullUntil - now
                                : Math.max(claim.fullUntil - now, topUp)));
    }

    /** A key that this node has spent by itself needs no share, and so no report, until there is just time to get one. */
    @Override
    public long heedNanos() {
        return standing.degraded() ? Long.MAX_VALUE : heedNanos;
    }

    @Override
    public void refund(Counter counter, int cost, long stamp, long now) {
        boolean tight = share(counter, now) - counter.used() <= cost;
        super.refund(counter, cost, stamp, now);
        outbox.touch(counter);
        Claim claim = Claim.of(counter);
        if (claim != null && !counter.window().holdsPermits()) {
            claim.withdraw(cost);
        }
        if (claim != null && (tight || now < claim.fullUntil)) {
            claim.forgive(cost);
            claim.fullUntil = 0;
            claim.quietUntil = 0;
            outbox.hurry(counter);
        }
    }

    @Override
    public int remaining(Counter counter, long now) {
        Claim claim = Claim.of(counter);
        int known = claim == null || now >= claim.leasedUntil ? 0 : claim.elsewhere;
        int room = claim != null && now < claim.fullUntil ? share(counter, now) : counter.limit() - known;
        return (int) Math.max(0, (long) room - counter.used());
    }

    @Override
    public long patienceNanos() {
        return (exact ? node.settings.exactTimeout() : node.settings.maxWait()).toNanos();
    }

    @Override
    public void waiting(Counter counter, int cost) {
        Claim claim = Claim.on(counter, node.clock.nanos());
        claim.waiting = (int) Math.max(0, Math.min(Integer.MAX_VALUE, (long) claim.waiting + cost));
        if (exact && claim.waiting == 0) {
            claim.share = 0;
            claim.released = true;
            outbox.touch(counter);
        }
    }

    @Override
    public CompletableFuture<Void> topUp(Counter counter) {
        Claim claim = Claim.on(counter, node.clock.nanos());
        CompletableFuture<Void> answer = claim.answer;
        if (answer == null) {
            answer = new CompletableFuture<>();
            claim.answer = answer;
        }
        outbox.hurry(counter);
        return answer;
    }

    @Override
    public void ban(Counter counter, long nanos, long now) {
        super.ban(counter, nanos, now);
        var unused = outbox.announce(Notice.Kind.BAN, counter.key(), nanos / 1_000_000);
    }

    @Override
    public CompletableFuture<Void> reset(Object key) {
        forget(key);
        return outbox.announce(Notice.Kind.RESET, key, node.settings.lease().toMillis());
    }

    /** Resets a key on this node alone. */
    void forget(Object key) {
        marks.pardon(key);
        Counter emptied = table.reset(key);
        if (emptied != null) {
            outbox.hurryAfter(0, emptied);
        }
    }

    @Override
    public Place place(Object key) {
        return new Place(outbox.shard(key).index, outbox.name(key));
    }

    @Override
    public boolean hasRoomForKeys() {
        return !standing.swamped();
    }

    @Nullable
    Counter find(Object key) {
        return table.find(key);
    }

    boolean exact() {
        return exact;
    }

    int tolerated(Counter counter) {
        return (int) (counter.limit() * rule.tolerance() + 1e-9);
    }
}
