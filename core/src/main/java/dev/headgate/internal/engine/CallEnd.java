package dev.headgate.internal.engine;

import dev.headgate.annotations.Count;

/** How a call has ended, as a rule with {@code count} sees it. */
public enum CallEnd {
    SUCCESS,
    /** A success that proves nothing about its key, such as a look at the login form. */
    GLANCE,
    FAILURE,
    /** Neither the client's success nor its failure, such as an error of the server. */
    NEITHER;

    /** The same for a call that cannot have proved anything. */
    public CallEnd unproven() {
        return this == SUCCESS ? GLANCE : this;
    }

    boolean countsAs(Count count) {
        return count == Count.FAILURES
                ? this == FAILURE
                : count == Count.SUCCESSES && (this == SUCCESS || this == GLANCE);
    }
}
