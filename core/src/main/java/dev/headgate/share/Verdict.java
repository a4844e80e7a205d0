package dev.headgate.share;

/** What one rule says of one request. */
public enum Verdict {
    /** It fits, and counting it is all that there is to do. */
    ADMIT,
    /** It fits in the node's share, and {@link Shares#charged} must hear of it. */
    SPEND,
    /** It is admitted beyond the share, on the node's overdraft. */
    OWE,
    /** The master can say soon whether it fits. */
    WAIT,
    /** The node's share is used up, though the window may have room. */
    EMPTY,
    /** The window is full. */
    FULL,
    /** The master cannot be reached, and the rule denies in that case. */
    UNAVAILABLE;

    /** Returns whether the request may go ahead. */
    public boolean admits() {
        return this == ADMIT || this == SPEND || this == OWE;
    }
}
