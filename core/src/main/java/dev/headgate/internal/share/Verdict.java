package dev.headgate.internal.share;

/** What one rule says of one request. */
public enum Verdict {
    /** It fits, and counting it is all that there is to do. */
    ADMIT,
    /** It fits in the node's share, and {@link Shares#charged} must hear of it. */
    SPEND,
    /** It is admitted beyond the share, on the node's part of the tolerance. */
    OWE,
    /** The same for a request that may not wait, which can pass that part. */
    OVERDRAW,
    /** The master can say soon whether it fits. */
    WAIT,
    /** The node's share is used up, and it cannot ask: in an outage, or for a request that may not wait. */
    EMPTY,
    /** The client is over its limit, and other nodes need what room there is. */
    OVERLOADED,
    /** The window is full. */
    FULL,
    /** There is no telling in time whether it fits, and the rule does not admit in that case. */
    UNAVAILABLE;

    /** Returns whether the request may go ahead. */
    public boolean admits() {
        return this == ADMIT || this == SPEND || this == OWE || this == OVERDRAW;
    }
}
