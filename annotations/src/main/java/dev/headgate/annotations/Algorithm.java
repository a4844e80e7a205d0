package dev.headgate.annotations;

/** How usage is measured against the limit. */
public enum Algorithm {
    /** At most the limit in any span of the window's length. */
    SLIDING_WINDOW,
    /** At most the limit in each aligned window. */
    FIXED_WINDOW,
    /** A bucket of {@code burst} tokens that refills at the rate of the limit. */
    TOKEN_BUCKET,
    /** At most the limit in flight at once. */
    CONCURRENCY
}
