package dev.headgate.internal.share;

import dev.headgate.internal.window.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch of keys of one shard. Each entry states all of the node's usage of its key, and replaces what the master
 * had from the node. So a repeated report changes nothing, and a lost one is made good by the next.
 *
 * @param sender the node
 * @param entries the keys
 * @param notices bans and resets for the master to pass on
 */
public record Report(Sender sender, List<Entry> entries, List<Notice> notices) {
    /**
     * One key.
     *
     * @param name the key with its rule
     * @param serial tells a counter from the node's earlier ones for the key
     * @param terms the rule as this node knows it
     * @param usage what the node has admitted, oldest first
     * @param late whether that differs from what has arrived, because requests have waited or been refused
     * @param bucket what only a token bucket has
     * @param ask what it keeps and asks for
     * @param question whether it only wants its {@link Figure}, and changes nothing
     */
    public record Entry(
            String name,
            int serial,
            Terms terms,
            List<Usage> usage,
            boolean late,
            @Nullable Bucket bucket,
            Ask ask,
            boolean question) {}

    /**
     * A rule, as far as the master needs it.
     *
     * @param limit the key's limit
     * @param windowMillis the window's length
     * @param tolerated how far the limit may be passed without repayment
     * @param exact whether the rule does without cold shares and overdrafts
     * @param hasty whether its requests cannot wait for a top-up, and so may pass the tolerance
     * @param permits whether usage can end at any moment
     * @param calendar whether all usage ends on a quarter of an hour, by the master's clock
     */
    public record Terms(
            int limit,
            long windowMillis,
            int tolerated,
            boolean exact,
            boolean hasty,
            boolean permits,
            boolean calendar) {}

    /**
     * What the master needs to refill a bucket as one. These are changes since the last answered report.
     *
     * @param admitted the tokens taken
     * @param previous the low bits of the sequence of the counter's last report
     * @param repeated how many of the tokens that one carried, which must not count twice if it has arrived
     * @param upTo the counter's running total of them, which stays on the node
     * @param aloneMillis how long a bucket that only this node had used would take to fill; negative once full
     * @param handed the missing tokens that the master is to refill from now on
     */
    public record Bucket(int admitted, int previous, int repeated, long upTo, long aloneMillis, int handed) {}

    /**
     * A node's position on one key. Amounts are whole shares, with the usage included.
     *
     * @param keep the share that the node holds on to
     * @param need the share that would admit the requests that are waiting, or 0 if none is
     * @param least the share that it expects to use before it could ask again
     * @param want the share that would spare it from asking
     * @param demand what it would admit in a window if it could
     * @param cost the cost of its next request
     * @param owed what it has admitted beyond its share
     * @param pressing whether a request has waited for a third of the time that it may
     * @param arrivals all requests by their time of arrival, if that differs from the usage
     */
    public record Ask(
            int keep,
            int need,
            int least,
            int want,
            int demand,
            int cost,
            int owed,
            boolean pressing,
            List<Usage> arrivals) {
        /** The ask of a key that lives within its cold share. It gets no grant. */
        public static final Ask NOTHING = new Ask(0, 0, 0, 0, 0, 1, 0, false, List.of());

        /** Returns whether this is {@link #NOTHING}. */
        @SuppressWarnings("ReferenceEquality")
        public boolean isNothing() {
            return this == NOTHING;
        }

        Ask withoutTopUp() {
            return isNothing()
                    ? this
                    : new Ask(keep, 0, Math.min(least, keep), keep, demand, cost, owed, false, arrivals);
        }
    }

    /**
     * The answer to an ask.
     *
     * @param share the node's share from now on
     * @param covered whether what the node owed fits in the limit
     * @param sharing how the key is divided
     * @param fullMillis how long the window has no room for the next request, or 0
     * @param overMillis how long the client is sure to stay over its limit; negative if that is known only of the past, and far below 0 if it never was
     * @param retryMillis when it is worth asking for more; 0 if at once
     */
    public record Grant(
            int share, boolean covered, Sharing sharing, long fullMillis, long overMillis, long retryMillis) {}

    /** How a key is divided. The order is that of the script. */
    public enum Sharing {
        /** Each node gets what it needs. */
        BY_NEED,
        /** Demand stays over the limit, and each node gets its fair part. */
        FAIR,
        /** The same, but parts would be too thin, so room goes to whoever asks first. */
        POOLED
    }

    /** What the key's other counters have used, and how long the first and the last of that counts. */
    public record Figure(int elsewhere, long firstMillis, long lastMillis) {
        public static final Figure NONE = new Figure(0, 0, 0);
    }

    /**
     * The answer to a report.
     *
     * @param accepted false if the node must send a heartbeat first
     * @param position the position of the shard's latest notice
     * @param grants one for each entry that asked for something, in order
     * @param figures one for each entry
     */
    public record Receipt(boolean accepted, long position, List<Grant> grants, List<Figure> figures) {}
}
