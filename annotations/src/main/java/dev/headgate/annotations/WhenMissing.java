package dev.headgate.annotations;

/** What happens to a request that has no value for one of a rule's dimensions. */
public enum WhenMissing {
    /** Count it by client address, apart from the requests that have a value. */
    IP,
    /** Leave it out of this rule. */
    SKIP,
    /** Refuse it. */
    REJECT
}
