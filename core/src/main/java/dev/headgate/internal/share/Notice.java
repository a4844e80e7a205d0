package dev.headgate.internal.share;

/**
 * Something that the master tells all nodes.
 *
 * @param kind what it says
 * @param shard where it comes from
 * @param position its place among the shard's stored notices, or 0 for a hint that may be missed
 * @param name the key that it is about, with its rule
 * @param millis how long it holds
 */
public record Notice(Type kind, int shard, long position, String name, long millis) {
    /** The kinds of notice. Their order is part of the stored format. */
    public enum Type {
        /** The key is busy: its cold shares are withdrawn. Stored. */
        RECALL,
        /** The key is locked out. Stored. */
        BAN,
        /** The key's usage and ban are forgotten. Stored. */
        RESET,
        /** A node is short of the key: return what is idle. With a time of 1, a request is waiting for it; with 2, a node has settled far past its share, and all must be returned. */
        TRIM,
        /** The key's window is full; or, for no time at all, it is no longer. */
        FULL,
        /** The members or the epoch have changed. */
        MEMBERS
    }
}
