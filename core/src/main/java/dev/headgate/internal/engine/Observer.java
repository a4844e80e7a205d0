package dev.headgate.internal.engine;

/** Is shown a few decisions, on the threads that make them. Rules are named as their tallies are. */
public interface Observer {
    /** Why a request was rejected. */
    enum RefusalCause {
        WINDOW_FULL,
        SHARE_EMPTY,
        BANNED,
        PAUSED,
        UNAVAILABLE,
        OVERLOAD,
        MISSING_KEY,
        TOO_COSTLY
    }

    /** A request reached a rule with this key. */
    void requested(String rule, Object key);

    /** A rule rejected a request. */
    void rejected(String rule, Object key, RefusalCause cause, int limit, long retryNanos);

    /** A decision took this long. */
    void decided(long nanos);
}
