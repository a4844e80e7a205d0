package dev.headgate.internal.share;

import dev.headgate.annotations.OnFailure;
import dev.headgate.internal.window.Counter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How the nodes of a fleet tell each other what the classes and tenants of a rule's busy keys ask for, and hold the shares
 * that follow from that. It is advice: the master still grants every share, so the ceiling does not depend on it. A
 * method that takes a counter needs that counter's lock.
 */
public final class Census {
    /** The most flows that a row names. */
    public static final int MOST_NAMED = 64;

    private static final int KEYS_PER_CALL = 32;
    private static final int MOST_UNANSWERED = 256;
    private static final long SHORTEST_PERIOD_NANOS = 200_000_000;
    private static final long LONGEST_PERIOD_NANOS = 1_000_000_000;

    /** Each node reads every other's row, so a larger fleet speaks less often. */
    private static final long NANOS_PER_MEMBER = 25_000_000;

    /**
     * What some tenants of a class ask for on one node, in the units of the limit.
     *
     * @param rank the class, from 0 for the highest
     * @param tenant a hash, if there is just one
     */
    public record Want(int rank, long tenant, int tenants, double demand) {}

    /**
     * What one node says of one key.
     *
     * @param recent all that it has been asked for in the last window
     * @param margin the room that it needs beyond the demand that it serves
     */
    public record Row(double recent, double margin, List<Want> wants) {}

    /** One node's rows of some keys of one shard, by the keys' names, and for how long they hold. */
    public record Post(long node, int shard, long millis, List<String> names, List<Row> rows) {}

    /** A {@link Master} that also keeps the rows. */
    public interface Exchange {
        /** Stores a node's rows, and returns for each of their keys those of the other nodes. */
        CompletableFuture<List<List<Row>>> census(Post post);
    }

    private final Exchange master;
    private final SharedRule rule;
    private final Node node;
    private final FleetView fleet;
    private int unanswered;

    private Census(SharedRule rule, Exchange master) {
        this.master = master;
        this.rule = rule;
        this.node = rule.node;
        this.fleet = rule.fleet;
    }

    /** Returns null for a rule that is not shared. */
    public static @Nullable Census of(Shares shares) {
        return shares instanceof SharedRule shared && shared.node.master instanceof Exchange master
                ? new Census(shared, master)
                : null;
    }

    public long periodNanos() {
        long byWindow = rule.table.window().hasRate() ? rule.table.window().nanos() / 5 : 0;
        return Math.max(
                NANOS_PER_MEMBER * fleet.members(), Math.clamp(byWindow, SHORTEST_PERIOD_NANOS, LONGEST_PERIOD_NANOS));
    }

    /** Returns for how long a row holds. */
    public long lifetimeNanos() {
        return 3 * periodNanos() + LONGEST_PERIOD_NANOS;
    }

    /** Sends this node's rows by key, and hands over the other nodes' as they come. Call it on the node's thread. */
    public void exchange(Map<Object, Row> rows, BiConsumer<Object, List<Row>> listener) {
        List<Object> keys = new ArrayList<>(rows.keySet());
        for (int from = 0;
                from < keys.size() && unanswered < MOST_UNANSWERED && !node.stopped();
                from += KEYS_PER_CALL) {
            List<Object> some = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_CALL));
            var post = new Post(
                    node.id,
                    rule.outbox.shard("").index,
                    lifetimeNanos() / 1_000_000,
                    some.stream().map(rule.outbox::name).toList(),
                    some.stream().map(rows::get).toList());
            unanswered++;
            var _ = master.census(post)
                    .whenComplete((others, failure) -> node.later(0, () -> {
                        unanswered--;
                        for (int i = 0; others != null && i < some.size(); i++) {
                            listener.accept(some.get(i), others.get(i));
                        }
                    }));
        }
    }

    /** Whether there are other nodes, and the key is being shared with them. */
    public boolean isHeld(Counter counter) {
        return fleet.members() > 1 && !fleet.leaving() && !rule.cutOff.affects(counter);
    }

    /** Whether the limit may be short, if this much has been asked of this node in a window. */
    public boolean isBusy(Counter counter, double recent, long now) {
        return 2 * recent * fleet.members() > counter.limit()
                || 2 * (recent + counter.elsewhere(now)) > counter.limit()
                || recent > rule.share(counter, now);
    }

    public boolean isExact() {
        return rule.exact();
    }

    /** Returns the most that this node could use, by what it knows itself. */
    public int roomAlone(Counter counter, int cost) {
        if (!rule.cutOff.affects(counter)) {
            return counter.limit();
        }
        return rule.onFailure() == OnFailure.LOCAL ? rule.cutOff.share(counter, cost) : Integer.MAX_VALUE;
    }

    /** Returns how much this node can use without a wait, if it keeps no more than its due. */
    public int room(Counter counter, int due, long now) {
        return Math.min(due, rule.share(counter, now)) + (rule.mayOwe(false) ? rule.overdraft(counter) : 0);
    }

    /** Has the node keep and ask for just this share. */
    public void hold(Counter counter, int due, long now) {
        if (!counter.is(Counter.RETIRED)) {
            rule.dues.put(counter.key(), due);
            Claim claim = Claim.on(rule, counter, now);
            if (!claim.awaitsGrant() && claim.share(now) != due) {
                rule.outbox.hurry(counter);
            }
        }
    }

    /** Lets the node's share follow its need again. */
    public void release(Object key) {
        rule.dues.remove(key);
    }

    /** Whether a request can wait until all that is in use now has come back. */
    public boolean outwaits(double lastsNanos) {
        return !rule.hasty(null) && lastsNanos <= rule.patienceNanos();
    }

    /** Whether a request that the ladder would refuse, since others have overloaded its key, can wait for room instead. */
    public boolean mayWait(Counter counter, @Nullable Ticket ticket, long now) {
        return isHeld(counter)
                && !rule.hasty(ticket)
                && counter.limit() > 0
                && (ticket == null || now < ticket.deadline())
                && (!counter.window().hasRate()
                        || counter.nanosUntilAtMost(Math.max(0, counter.used() - 1), now) < rule.patienceNanos());
    }
}
