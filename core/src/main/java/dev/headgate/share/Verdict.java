package dev.headgate.share;

/** What one rule says of one request. */
public enum Verdict {
    /** It fits in the node's share. */
    ADMIT,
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
        return this == ADMIT || this == OWE;
    }
}
