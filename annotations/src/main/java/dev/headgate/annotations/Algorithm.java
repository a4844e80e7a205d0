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
    CONCURRENCY,
    /**
     * As much in flight on each node as the service can take, by its latency and failures. It needs no limit, which is
     * only an upper bound, and it refuses with 503.
     */
    ADAPTIVE
}
