package dev.headgate.internal.share;

import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Wants.Trim;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Refill;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This node's state on one key that has outgrown its cold share, or may soon. Requests, reports, grants and notices
 * are its events, and nothing else changes it. Every method needs the counter's lock.
 *
 * <p>It has a {@link Share}, the master's last {@link Outlook}, and the requests that are {@link Waiting}. At most one
 * ask is under way. From those, the {@link Ladder} says what becomes of a request, and {@link Wants} what to ask for.
 */
final class Claim implements Counter.Attachment {
    private static final long SLOWEST_POLL_NANOS = 10_000_000;

    private final SharedRule rule;
    private final Counter counter;
    private final Share share = new Share();
    private final Demand demand;
    private Waiting waiting = Waiting.NOBODY;
    private Outlook outlook = Outlook.OPEN;
    private Trim trim = Trim.NONE;

    /** The low bits of the sequence of the report whose grant is awaited, or 0. */
    private int awaited;

    /** The usage at which to consider a top-up. */
    private int lookAt;

    private Claim(SharedRule rule, Counter counter, long now) {
        this.rule = rule;
        this.counter = counter;
        this.demand = new Demand(now);
    }

    static @Nullable Claim of(Counter counter) {
        return (Claim) counter.attachment();
    }

    static Claim on(SharedRule rule, Counter counter, long now) {
        Claim claim = of(counter);
        if (claim == null) {
            claim = new Claim(rule, counter, now);
            counter.attach(claim);
        }
        return claim;
    }

    /** Returns how much this node may use without a message. */
    int share(long now) {
        int stored = rule.exact() && waiting.isEmpty() ? 0 : share.leased(counter.limit(), now);
        return Math.max(stored, share.recalled() ? 0 : rule.coldShare(counter));
    }

    /** Returns the share for an outage: the last one, and no less than a cold one, or an equal one if it is not busy. */
    int outageShare(int equal) {
        return Math.max(share.held(counter.limit()), share.recalled() ? equal / 2 : equal);
    }

    /** Whether the key was overloaded before a cool-down. What the master takes for free is then other nodes' shares. */
    boolean frozen() {
        return outlook.contended() && rule.outbox.shard(counter.key()).coolingDown();
    }

    Verdict judge(int cost, long now, @Nullable Ticket ticket) {
        if (share.recalled() && !rule.notes.recalled(counter.key(), now)) {
            share.restoreCold();
        }
        int usable = share(now);
        counter.advance(now, usable);
        Ticket waits = ticket != null && ticket.waits() ? ticket : null;
        long need = cost + (waits == null ? waiting.cost() : 0);
        if (Shares.fits(counter, need, usable)) {
            return Verdict.SPEND;
        }
        boolean hasty = rule.hasty(ticket);
        if (outlook.contended() && !hasty && demand.restartIfPaused(Wants.idlesOften(usable, cost), now)) {
            // The client has obeyed a Retry-After, perhaps another node's. The room that it was promised may lie there.
            outlook = outlook.uncontended();
        }
        return ladder(usable).climb(cost, need, hasty, waits, now);
    }

    private Ladder ladder(int usable) {
        return new Ladder(rule, counter, share, demand, waiting, outlook, usable);
    }

    void admitted(int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        waiting.remove(ticket);
        if (Ticket.countOnce(ticket)) {
            demand.admit(counter, cost, now);
        } else {
            demand.admitLate(now);
        }
        share.spend(cost, verdict);
        if (verdict != Verdict.SPEND || counter.used() >= lookAt) {
            askAhead(cost, now);
        }
    }

    /** Work that is done has been counted. Beyond this node's part of the tolerance, the others must soon make way. */
    void recorded(int cost, long now) {
        demand.grow(counter, cost, now);
        int beyond = counter.used() - share(now);
        if (beyond > 0) {
            share.spend(Math.min(cost, beyond), Verdict.OWE);
        }
        if (beyond > (rule.exact() ? 0 : rule.overdraft(counter)) && outlook.nanosUntilRoom(counter, 1, now) == 0) {
            rule.outbox.hurry(counter);
        } else if (counter.used() >= lookAt) {
            askAhead(demand.cost(), now);
        }
    }

    /** Asks for a top-up if the share might not last until one could arrive. */
    private void askAhead(int cost, long now) {
        if (awaited != 0 || counter.is(Counter.URGENT) || now < outlook.askAt()) {
            return;
        }
        if (rule.exact()) {
            // The later the master hears of a token, the later it starts to refill it.
            if (rule.refilledByMaster(counter) != null) {
                rule.outbox.hurry(counter);
            }
            return;
        }
        int usable = share(now);
        demand.sample(now, counter.window().nanos());
        lookAt = counter.used() + Math.max(1, (usable - counter.used()) / 2);
        // Others may be waiting for the part that was idle a moment ago.
        boolean usedUp = !outlook.contended() && usable - counter.used() < cost && usable > 0;
        if (share.owed() > 0 || usedUp || demand.shareFor(counter, rule.fleet.leadNanos(), 2, now) > usable) {
            rule.outbox.hurry(counter);
        } else if (!outlook.scarce() && usable < Math.min(counter.limit(), counter.used() + rule.reserve(cost))) {
            rule.outbox.hurryIfIdle(counter);
        }
    }

    /** Returns how long the request should stay away. */
    long refused(int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        if (waiting.remove(ticket)) {
            lookAgain(now, now);
        }
        Ladder ladder = ladder(share(now));
        boolean hasty = rule.hasty(ticket);
        long own = ladder.nanosUntilOwnRoom(cost, hasty, now);
        long retry = ladder.retryNanos(cost, own, hasty, verdict, now);
        if (cost == 1 && counter.window().certainNanos(own) > rule.recheckNanos()) {
            demand.pause();
            counter.markSpent(now + retry);
        } else if (!counter.is(Counter.BLOCKED)) {
            if (Ticket.countOnce(ticket)) {
                demand.turnUp(counter, cost, now);
            }
            if (own == 0 && awaited == 0 && now >= outlook.askAt()) {
                rule.outbox.hurry(counter);
            }
            rule.outbox.touch(counter);
        }
        return retry;
    }

    void refunded(int cost, long stamp, boolean tight, long now) {
        demand.withdraw(counter, cost, stamp, now);
        if (tight || outlook.nanosUntilRoom(counter, cost, now) > 0) {
            share.forgive(cost);
            outlook = Outlook.OPEN;
            rule.outbox.hurry(counter);
        }
        lookAgain(now, now);
    }

    void enter(Ticket ticket, long now) {
        if (Ticket.countOnce(ticket)) {
            demand.turnUp(counter, ticket.cost(), now);
        }
        waiting = waiting.plus(ticket);
        if (Shares.fits(counter, waiting.cost(), share(now))) {
            lookAgain(now, now); // the grant has come since the request was judged
        }
        keepAsking(now);
    }

    /** A request that is still here has left for a reason that has nothing to do with this key. */
    void leave(Ticket ticket, long now) {
        if (waiting.remove(ticket)) {
            demand.withdraw(counter, ticket.cost(), ticket.since(), now);
            lookAgain(now, now);
        }
    }

    List<Ticket> tickets() {
        return waiting.look();
    }

    /** Sees to it that those who wait get their answer: from the master, or from this node's usage as it expires. */
    void keepAsking(long now) {
        int usable = share(now);
        if (Shares.fits(counter, waiting.cost(), usable) || waiting.isEmpty()) {
            return;
        }
        long askAt = outlook.askForWaitersAt(now);
        if (awaited == 0 && now >= askAt) {
            rule.outbox.hurry(counter);
        } else if (awaited == 0) {
            lookAgain(askAt, now);
        }
        long refill = Shares.nanosUntilFits(counter, waiting.firstCost(), usable, now);
        if (refill > 0) {
            lookAgain(now + refill, now);
        }
    }

    private void lookAgain(long time, long now) {
        if (waiting.dueBy(time, now)) {
            rule.serveAfter(time - now, counter);
        }
    }

    boolean awaitsGrant() {
        return awaited != 0;
    }

    /** Whether the master must hear of the key, though its usage is unchanged. */
    boolean needsRenewal(long now) {
        return outlook.contended() || share.owed() > 0 || share.endsBy(now + rule.fleet.renewalNanos());
    }

    /** Gives up what is not needed, and returns what to ask for in the report with this sequence. */
    Ask ask(int sequence, long now) {
        Trim asked = trim;
        trim = Trim.NONE;
        handOver(asked, now);
        share.report(counter.used());
        demand.sample(now, counter.window().nanos());
        Ask ask = counter.is(Counter.RETIRED) || rule.fleet.leaving()
                ? Ask.NOTHING
                : new Wants(rule, counter, share, demand, waiting, outlook).ask(asked, demand.offeredSinceAsked(), now);
        ask = frozen() ? ask.withoutTopUp() : ask;
        share.keep(ask.keep(), counter.limit());
        awaited = ask.isNothing() ? 0 : sequence;
        outlook = ask.isNothing() ? Outlook.OPEN : outlook;
        return ask;
    }

    /** A bucket's share is spent by handing its missing tokens over, which a cold share or an overdraft cannot be. */
    private void handOver(Trim asked, long now) {
        Refill bucket = rule.refilledByMaster(counter);
        int held = share.leased(counter.limit(), now);
        boolean isShort =
                asked == Trim.HARD || !waiting.isEmpty() || (outlook.scarce() && held - counter.used() < demand.cost());
        if (bucket != null
                && (share.recalled() || rule.exact())
                && !outlook.contended()
                && isShort
                && share.owed() == 0
                && rule.outbox.shard(counter.key()).sharing()) {
            share.keep(Math.max(0, held - bucket.handOver()), counter.limit());
        }
    }

    /** Takes the grant for the report with this sequence, or null if that was lost. */
    void answered(int sequence, Report.Entry entry, @Nullable Grant grant, long sentAt, long now) {
        if (awaited != sequence) {
            return;
        }
        awaited = 0;
        boolean again = counter.is(Counter.URGENT) || grant == null || counter.is(Counter.RETIRED);
        counter.unset(Counter.URGENT);
        if (grant != null) {
            counter.advance(now, share(now));
            share.accept(entry, grant, sentAt, rule.fleet.leaseNanos());
            counter.backedBy(backing(share.held(counter.limit()), now));
            if (!frozen()) {
                outlook = Outlook.of(counter.window(), entry, grant, sentAt, now, rule.fleet)
                        .polledAfter(sentAt + Math.min(SLOWEST_POLL_NANOS, waiting.nanosWaited(sentAt) / 8));
            }
            lookAt = counter.used() + Math.max(1, (share(now) - counter.used()) / 2);
            again |= grant.share() < entry.ask().keep()
                    || (share.owed() > 0
                            && grant.retryMillis() == 0
                            && (grant.covered() || entry.terms().hasty()));
        } else {
            share.doubt(now + rule.fleet.leaseNanos());
        }
        if (again) {
            rule.outbox.hurry(counter);
        }
        rule.outbox.watch(counter, holdsShare());
        if (share.held(counter.limit()) > Wants.inHand(counter.used(), demand.cost())) {
            // That was for a rate, which may have been only a burst.
            rule.outbox.touch(counter);
        }
    }

    boolean holdsShare() {
        return share.held(Integer.MAX_VALUE) > 0 || share.owed() > 0;
    }

    /** Returns how much of the limit the master holds for this node. */
    int backing(int stored, long now) {
        // Beyond the tolerance an overdraft refills once covered, unless overdrafts fill the bucket between them.
        int unbacked = share.overdrew() && counter.elsewhere(now) < counter.limit() ? share.owed() : 0;
        return Math.max(stored, counter.used() - unbacked);
    }

    boolean late() {
        return demand.late();
    }

    boolean overdrew() {
        return share.overdrew();
    }

    /** Withdraws the cold share. What is needed of it stays as a stored share, which the master has room for. */
    void recall(long heardAt, long now) {
        share.recall(share(now), counter.limit(), heardAt, now + rule.fleet.renewalNanos() / 2);
    }

    /** Starts without a cold share, on a key that was recalled before this counter existed. */
    void startRecalled(long heardAt) {
        share.recall(0, counter.limit(), heardAt, 0);
    }

    /** Offers up the idle part of a stored share, and says what is in use. */
    void trim(boolean hard, long now) {
        counter.advance(now, share(now));
        int held = share.held(counter.limit());
        boolean mayEnd = counter.window().inFlight(counter) > 0
                || (counter.used() > 0 && rule.refilledByMaster(counter) != null);
        if (held > counter.used() || awaited != 0 || share.inDoubt(now) || mayEnd || counter.is(Counter.CHANGED)) {
            trim = hard || trim == Trim.HARD ? Trim.HARD : Trim.SOFT;
            rule.outbox.hurry(counter);
        }
    }

    /** Gives up the whole share, and the right to owe on a full key, since other nodes have used that room. */
    void surrender() {
        outlook = outlook.uncontended();
        if (share.held(counter.limit()) > 0 || awaited != 0) {
            share.keep(0, counter.limit());
            trim = Trim.HARD;
            rule.outbox.hurry(counter);
        }
    }

    /** Notes that the key is full until then, or with 0, that it is no longer. */
    void full(long until, long now) {
        if (until == 0 || !rule.limitsChangeUntold()) {
            outlook = outlook.fullUntil(counter, until);
            lookAgain(now, now);
        } else if (rule.mayOwe(rule.hasty(null)) && outlook.nanosUntilRoom(counter, 1, now) == 0) {
            // The notice may speak of another node's older limit. One that would admit without asking asks now.
            rule.outbox.hurry(counter);
        }
    }

    @Override
    public boolean idle(long now) {
        return share.held(Integer.MAX_VALUE) == 0
                && waiting.isEmpty()
                && awaited == 0
                && !share.inDoubt(now)
                && counter.elsewhere(now) == 0;
    }
}
