package dev.headgate.decision;

/** How a request was decided. */
public enum Outcome {
    /** It may go ahead, and has been charged to all of its rules. */
    ALLOWED,
    /** It is over a limit. */
    LIMITED,
    /**
     * The client is not at fault: the service is overloaded, Redis is out of reach and the rule denies, or the request cannot
     * wait for its answer.
     */
    UNAVAILABLE,
    /** It lacks a key that its rule requires. */
    MISSING_KEY,
    /** It costs more than its limit ever allows, so no retry can succeed. */
    TOO_COSTLY
}
