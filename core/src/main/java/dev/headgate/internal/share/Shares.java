package dev.headgate.internal.share;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Says how much of one rule's limit this node may use. This class gives it all, for a rule that is not shared.
 * A method that takes a counter needs that counter's lock, unless it says otherwise.
 */
public class Shares {
    /** Where the master keeps a key: its shard, and its name in reports. */
    public record Place(int shard, String name) {}

    final KeyTable table;

    volatile @Nullable UsageWatcher watcher;

    /** Creates the shares of a rule that this node enforces alone. */
    public Shares(KeyTable table) {
        this.table = table;
    }

    /** Returns the rule's counters. */
    public final KeyTable table() {
        return table;
    }

    /** Takes on a changed version of the rule. */
    public void follow(ResolvedRule rule) {
        table.window().follow(rule.rate());
    }

    /** Shows a watcher, in place of the last one, what the master answers from now on. */
    public final void watch(@Nullable UsageWatcher latest) {
        watcher = latest;
    }

    /** Lets go of a rule that is no longer in force, and whose table is empty. */
    public void drop() {}

    /** Returns the node's share of a key. Without the lock, the answer is only a hint. */
    public int share(Counter counter, long now) {
        return counter.limit();
    }

    /** Brings the counter up to date and judges a request, without charging it. */
    public Verdict check(Counter counter, int cost, long now, @Nullable Ticket ticket) {
        counter.advance(now, counter.limit());
        return fits(counter, cost, counter.limit()) ? Verdict.ADMIT : Verdict.FULL;
    }

    /** Notes a request that was counted after any verdict but {@link Verdict#ADMIT}. */
    public void charged(Counter counter, int cost, long now, Verdict verdict, @Nullable Ticket ticket) {}

    /** Returns how long a refused request should stay away, and marks the counter if nothing fits until then. */
    public long refuse(Counter counter, int cost, long now, Verdict verdict, @Nullable Ticket ticket) {
        long wait = nanosUntilFits(counter, cost, counter.limit(), now);
        if (wait > 0 && cost == 1 && counter.limit() > 0) {
            counter.markSpent(now + wait);
        }
        return wait;
    }

    /** Returns for how long before a spent key has room again its requests must be checked. Takes no lock. */
    public long recheckNanos() {
        return 0;
    }

    /** Counts work that is done, whether it fits or not. */
    public void record(Counter counter, int cost, long now) {
        counter.advance(now, share(counter, now));
        counter.add(Math.min(cost, Integer.MAX_VALUE - counter.used()), now);
    }

    /** Takes back a charge, or a part of it. */
    public void refund(Counter counter, int cost, long stamp, long now) {
        counter.advance(now, share(counter, now));
        counter.refund(cost, stamp, now);
    }

    /** Returns the longest wait after {@link Verdict#WAIT}. */
    public long patienceNanos() {
        return 0;
    }

    /** Has a top-up fetched for a request, which is woken when it is worth checking again. */
    public void enter(Counter counter, Ticket ticket, long now) {}

    /** Ends a wait, unless an admission or a refusal by this counter has. */
    public void leave(Counter counter, Ticket ticket, long now) {}

    /** Tells the counter what the fleet has used of its key. It fails if the master does not answer. Takes no lock. */
    public CompletableFuture<Report.Figure> inquire(Counter counter) {
        return CompletableFuture.completedFuture(Report.Figure.NONE);
    }

    /** Locks a key out on every node. */
    public void ban(Counter counter, long nanos, long now) {
        counter.block(now + nanos);
    }

    /** Holds a key's requests back on every node: here at once, and elsewhere within a round trip. Takes no lock. */
    public CompletableFuture<Void> pause(Object key, long until, long now) {
        table.pauses().extend(key, until, now);
        return CompletableFuture.completedFuture(null);
    }

    /** Ends a key's pause on every node. Takes no lock. */
    public CompletableFuture<Void> resume(Object key) {
        table.pauses().lift(key);
        return CompletableFuture.completedFuture(null);
    }

    /** Forgets a key's usage and ban on every node. Takes no lock. */
    public CompletableFuture<Void> reset(Object key) {
        table.reset(key);
        return CompletableFuture.completedFuture(null);
    }

    /** Returns where the master keeps a key, or null if it does not. Takes no lock. */
    public @Nullable Place place(Object key) {
        return null;
    }

    static boolean fits(Counter counter, long cost, int share) {
        return cost <= share - counter.used();
    }

    public static long nanosUntilFits(Counter counter, int cost, int share, long now) {
        return cost > share ? counter.nanosUntilRenewed(now) : counter.nanosUntilAtMost(share - cost, now);
    }
}
