package dev.headgate.decision;

import dev.headgate.rule.Rule;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The answer to one request. Safe to complete or close from any thread, and more than once. */
public interface Decision extends AutoCloseable {
    /** Returns whether the request may go ahead. */
    default boolean allowed() {
        return outcome() == Outcome.ALLOWED;
    }

    /** Returns how the request was decided. */
    Outcome outcome();

    /** Returns how long to wait before trying again; zero if the request was allowed. */
    default Duration retryAfter() {
        return Duration.ZERO;
    }

    /** Returns the rule that rejected the request, if one did. */
    default @Nullable Rule rejectedBy() {
        return null;
    }

    /** Returns how many enforced rules applied. A rejection lists only the rule that rejected. */
    int size();

    /** Returns one of the rules that applied. */
    Rule rule(int index);

    /** Returns that rule's limit for this key; for a token bucket, its burst. */
    long limit(int index);

    /** Returns how much of that limit is left. In a fleet this is the node's best knowledge. */
    long remaining(int index);

    /** Returns false if {@link #remaining} lacks the other nodes' usage of a window of an hour or more. */
    default boolean knowsRemaining(int index) {
        return true;
    }

    /** Returns how long it takes until more of that limit is available. */
    long resetNanos(int index);

    /** Returns whether {@link #complete} has anything to do. */
    default boolean needsCompletion() {
        return false;
    }

    /** Says how the call ended, for rules that count only failures or successes, and releases permits. */
    default void complete(boolean success) {}

    /** Takes back the whole charge, as if the request had not been made. */
    default void refund() {}

    /** Releases the permits of concurrency rules. Other charges stay. */
    @Override
    default void close() {}
}
