package dev.headgate.internal.share;

import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.OnFailure;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Refill;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request's view of a rule that the fleet shares. A key that stays well within its cold share needs nothing but its
 * counter; any other has a {@link Claim}, which decides.
 *
 * <p>A node admits while its own usage stays within its share and its part of the tolerance. The master keeps the sum
 * of the shares within the limit, so the ceiling does not depend on when messages arrive.
 */
final class SharedRule extends Shares {
    /** Demand for a key is measured once it has used more than this part of its cold share. */
    private static final int UNWATCHED_PART = 8;

    /** From this length on, most of a window's usage may lie on other nodes, or on ones that are gone. */
    private static final long LONG_WINDOW_NANOS = TimeUnit.HOURS.toNanos(1);

    final KeyNotes.OfRule notes;
    final Outbox outbox;
    final Inquiries inquiries;
    final PauseNotices pauses;
    final FleetView fleet;

    /** By key, the share that a {@link Census} has found to be this node's, in place of what its demand suggests. */
    final Map<Object, Integer> dues = new ConcurrentHashMap<>(0);

    private final String id;
    final CutOff cutOff;
    final Node node;
    private volatile Rule rule;
    private volatile boolean exact;

    SharedRule(String id, Rule rule, KeyTable table, Node node) {
        super(table);
        this.node = node;
        this.fleet = node.fleet;
        this.outbox = new Outbox(id, node);
        this.inquiries = new Inquiries(outbox, node);
        this.pauses = new PauseNotices(id, table.pauses(), node);
        this.cutOff = new CutOff(fleet, outbox);
        this.id = id;
        this.notes = node.notes.hold(id);
        this.rule = rule;
        this.exact = rule.consistency() == Consistency.EXACT;
    }

    @Override
    public void follow(ResolvedRule changed) {
        super.follow(changed);
        if (!changed.equals(rule)) {
            notes.forgetFull();
        }
        rule = changed;
        exact = changed.consistency() == Consistency.EXACT;
    }

    @Override
    public void drop() {
        node.drop(id, this);
    }

    @Override
    public int share(Counter counter, long now) {
        Claim claim = Claim.of(counter);
        return claim == null ? coldShare(counter) : claim.share(now);
    }

    @Override
    public Verdict check(Counter counter, int cost, long now, @Nullable Ticket ticket) {
        // Most keys are queued for a report already, and far from needing more than their cold share.
        if (counter.attachment() == null && counter.isAll(Counter.KNOWN | Counter.CHANGED) && !fleet.degraded()) {
            int cold = coldShare(counter);
            counter.advance(now, cold);
            if (fits(counter, cost, cold / UNWATCHED_PART)) {
                return Verdict.ADMIT;
            }
        }
        return checkClosely(counter, cost, now, ticket);
    }

    private Verdict checkClosely(Counter counter, int cost, long now, @Nullable Ticket ticket) {
        meet(counter, now);
        if (cost == 0) {
            counter.advance(now, share(counter, now));
            return Verdict.ADMIT;
        }
        if (cutOff.affects(counter)) {
            Verdict verdict = cutOff.check(rule, counter, cost, now);
            // The master is back in a cool-down, and can top up an outage share.
            Claim claim = Claim.of(counter);
            boolean mayAsk = !exact && outbox.shard(counter.key()).coolingDown() && (claim == null || !claim.frozen());
            Verdict asked = verdict == Verdict.EMPTY && mayAsk ? judge(counter, cost, now, ticket) : verdict;
            return asked == Verdict.WAIT ? asked : verdict;
        }
        if (counter.attachment() == null) {
            int cold = coldShare(counter);
            counter.advance(now, cold);
            if (fits(counter, cost, cold)) {
                return Verdict.SPEND;
            }
        }
        Verdict verdict = judge(counter, cost, now, ticket);
        return verdict == Verdict.UNAVAILABLE && ticket != null && unanswered(counter, ticket)
                ? cutOff.check(rule, counter, cost, now)
                : verdict;
    }

    private void meet(Counter counter, long now) {
        if (!counter.is(Counter.KNOWN)) {
            counter.set(isLong() ? Counter.KNOWN | Counter.UNSURE : Counter.KNOWN);
            notes.applyTo(this, counter, now);
        }
    }

    private Verdict judge(Counter counter, int cost, long now, @Nullable Ticket ticket) {
        return Claim.on(this, counter, now).judge(cost, now, ticket);
    }

    /** While the master answers, {@code onFailure} must not decide: it could pass the ceiling. */
    private boolean unanswered(Counter counter, Ticket ticket) {
        Shard shard = outbox.shard(counter.key());
        return shard.answeredAt() < ticket.since() && (exact || !shard.prompt());
    }

    @Override
    public void charged(Counter counter, int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        changed(counter);
        int cold = coldShare(counter);
        if (counter.attachment() != null
                || (counter.used() > cost && counter.used() > cold / UNWATCHED_PART)
                || (cold - counter.used() < reserve(cost) && !fleet.degraded())) {
            Claim.on(this, counter, now).admitted(cost, now, verdict, ticket);
        }
    }

    @Override
    public void record(Counter counter, int cost, long now) {
        meet(counter, now);
        super.record(counter, cost, now);
        changed(counter);
        if (counter.attachment() != null || counter.used() > coldShare(counter) / UNWATCHED_PART) {
            Claim.on(this, counter, now).recorded(cost, now);
        }
    }

    private void changed(Counter counter) {
        if (counter.is(Counter.UNSURE) && !counter.is(Counter.CHANGED | Counter.REPORTED)) {
            outbox.introduce(counter);
        }
        outbox.touch(counter);
    }

    @Override
    public long refuse(Counter counter, int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        if (cost == 0 || cost > counter.limit()) {
            return super.refuse(counter, cost, now, verdict, ticket);
        }
        long wait = Claim.on(this, counter, now).refused(cost, now, verdict, ticket);
        if (verdict == Verdict.UNAVAILABLE) {
            return Shard.PROBE_NANOS;
        }
        return cutOff.affects(counter) ? nanosUntilFits(counter, cost, cutOff.share(counter, cost), now) : wait;
    }

    /** A key that this node has spent by itself needs no share, and so no report, until there is just time to get one. */
    @Override
    public long recheckNanos() {
        return fleet.degraded() ? Long.MAX_VALUE : 2 * fleet.intervalNanos();
    }

    @Override
    public void refund(Counter counter, int cost, long stamp, long now) {
        if (cost == 0) {
            return;
        }
        boolean tight = share(counter, now) - counter.used() <= cost;
        super.refund(counter, cost, stamp, now);
        outbox.touch(counter);
        Claim claim = Claim.of(counter);
        if (claim != null) {
            claim.refunded(cost, stamp, tight, now);
        }
    }

    @Override
    public long patienceNanos() {
        return (exact ? node.settings.exactTimeout() : node.settings.maxWait()).toNanos();
    }

    @Override
    public void enter(Counter counter, Ticket ticket, long now) {
        Claim.on(this, counter, now).enter(ticket, now);
    }

    @Override
    public void leave(Counter counter, Ticket ticket, long now) {
        Claim.on(this, counter, now).leave(ticket, now);
    }

    /** Lets the waiting requests try again, in order, up to the first that must wait on. Hold no counter's lock. */
    void serve(Counter counter) {
        for (Ticket ticket : locked(counter, Claim::tickets, List.<Ticket>of())) {
            if (locked(counter, claim -> mustWait(counter, ticket), false)) {
                break;
            }
            ticket.wake();
        }
        counter.lock();
        try {
            long now = node.clock.nanos();
            Claim.on(this, counter, now).keepAsking(now);
        } finally {
            counter.unlock();
        }
    }

    private boolean mustWait(Counter counter, Ticket ticket) {
        return !counter.is(Counter.RETIRED)
                && ticket.waits()
                && check(counter, ticket.cost(), node.clock.nanos(), ticket) == Verdict.WAIT;
    }

    private static <T> T locked(Counter counter, Function<Claim, T> read, T otherwise) {
        counter.lock();
        try {
            Claim claim = Claim.of(counter);
            return claim == null ? otherwise : read.apply(claim);
        } finally {
            counter.unlock();
        }
    }

    void serveAfter(long delayNanos, Counter counter) {
        node.later(delayNanos, () -> serve(counter));
    }

    @Override
    public CompletableFuture<Figure> inquire(Counter counter) {
        counter.lock();
        try {
            meet(counter, node.clock.nanos());
        } finally {
            counter.unlock();
        }
        return inquiries.ask(counter);
    }

    @Override
    public void ban(Counter counter, long nanos, long now) {
        super.ban(counter, nanos, now);
        var _ = outbox.announce(Notice.Type.BAN, counter.key(), nanos / 1_000_000);
    }

    @Override
    public CompletableFuture<Void> pause(Object key, long until, long now) {
        table.pauses().extend(key, until, now);
        return pauses.announce(key, until);
    }

    @Override
    public CompletableFuture<Void> resume(Object key) {
        return table.pauses().lift(key) ? pauses.announceEnd(key) : CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> reset(Object key) {
        forget(key);
        return outbox.announceReset(key);
    }

    /** Resets a key on this node alone. */
    void forget(Object key) {
        notes.pardon(key);
        inquiries.forget();
        Counter emptied = table.reset(key);
        if (emptied != null) {
            outbox.hurrySoon(emptied);
        }
    }

    @Override
    public Place place(Object key) {
        return new Place(outbox.shard(key).index, outbox.name(key));
    }

    /** Returns null for any other algorithm, and where charges are settled later: the master cannot refund. */
    @Nullable
    Refill refilledByMaster(Counter counter) {
        return rule.count() == Count.ALL ? counter.refill() : null;
    }

    /** Leaves some of the node's places to other keys. */
    long mostWaiting() {
        return Ticket.mostOnANode(node.maxKeys) * 3 / 4;
    }

    OnFailure onFailure() {
        return rule.onFailure();
    }

    /** Whether nodes can differ on a key's limit under one version of the rule, so that what is full for one need not be for another. */
    boolean limitsChangeUntold() {
        return rule.limitFrom() != null || !rule.planLimits().isEmpty();
    }

    boolean exact() {
        return exact;
    }

    int coldShare(Counter counter) {
        return exact ? 0 : fleet.coldShare(counter.limit());
    }

    int tolerated(Counter counter) {
        return (int) (counter.limit() * rule.tolerance() + 1e-9);
    }

    int overdraft(Counter counter) {
        return fleet.partOf(tolerated(counter));
    }

    /** Whether a request has too little time for a top-up, and so must be decided on what the node knows. */
    boolean hasty(@Nullable Ticket ticket) {
        return !exact && fleet.tooShort(ticket == null ? patienceNanos() : ticket.deadline() - ticket.since());
    }

    /** Beside the master a wait goes unnoticed, so there the limit is kept exactly. */
    boolean mayOwe(boolean hasty) {
        return !exact && (hasty || (fleet.far() && !fleet.degraded()));
    }

    /** Returns the room that a node should have in hand, or ask for before it is needed. */
    long reserve(int cost) {
        return mayOwe(hasty(null)) ? (long) Wants.BURST * cost * 3 / 4 : 0;
    }

    private boolean isLong() {
        return table.window().certainNanos(table.window().nanos()) >= LONG_WINDOW_NANOS;
    }
}
