package dev.headgate.share;

import dev.headgate.window.Usage;
import java.util.List;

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
     * @param ask what it keeps and asks for
     */
    public record Entry(String name, int serial, Terms terms, List<Usage> usage, Ask ask) {}

    /**
     * A rule, as far as the master needs it.
     *
     * @param limit the key's limit
     * @param windowMillis the window's length
     * @param tolerated how far the limit may be passed without repayment
     * @param exact whether the rule does without cold shares and overdrafts
     */
    public record Terms(int limit, long windowMillis, int tolerated, boolean exact) {}

    /**
     * A node's position on one key. Amounts are whole shares, with the usage included.
     *
     * @param keep the share that the node holds on to
     * @param least the share that it needs before it could ask again
     * @param want the share that would last until its next periodic report
     * @param demand what it would admit in a window if it could
     * @param cost the cost of its latest request
     * @param owed what it has admitted beyond its share
     * @param waiting whether requests are waiting for the answer
     * @param yielding whether it answers a notice, and takes no share unless the key is contended
     */
    public record Ask(
            int keep, int least, int want, int demand, int cost, int owed, boolean waiting, boolean yielding) {
        /** The ask of a key that lives within its cold share. It gets no grant. */
        public static final Ask NOTHING = new Ask(0, 0, 0, 0, 1, 0, false, false);

        /** Returns whether this is {@link #NOTHING}. */
        public boolean isNothing() {
            return equals(NOTHING);
        }
    }

    /**
     * The answer to an ask.
     *
     * @param share the node's share from now on
     * @param covered whether what the node owed fits in the limit
     * @param contended whether demand has been over the limit for so long that shares follow fairness
     * @param elsewhere what the other nodes have used
     * @param fullMillis how long the window stays full, or 0
     * @param retryMillis when it is worth asking for more; 0 if at once
     */
    public record Grant(
            int share, boolean covered, boolean contended, int elsewhere, long fullMillis, long retryMillis) {}

    /**
     * The answer to a report.
     *
     * @param accepted false if the node must send a heartbeat first
     * @param position the position of the shard's latest notice
     * @param grants one for each entry that asked for something, in order
     */
    public record Reply(boolean accepted, long position, List<Grant> grants) {}
}
