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

    /** Returns how long to wait before trying again; zero if the request was allowed, or no wait would help. */
    default Duration retryAfter() {
        return Duration.ZERO;
    }

    /** Returns the rule that rejected the request, if one did. */
    default @Nullable Rule rejectedBy() {
        return null;
    }

    /** Returns how many enforced rules applied. A rejection lists only the rule that rejected. */
    int size();

    /**
     * Returns one of the rules that applied. Rules change while a program runs, so this and the figures below take any
     * index: after the enforced rules come those in shadow mode, and past them nothing is limited.
     */
    Rule rule(int index);

    /** Returns that rule's limit for this key; for a token bucket, its burst. */
    default long limit(int index) {
        return Long.MAX_VALUE;
    }

    /** Returns how much of that limit is left. In a fleet this is the node's best knowledge. */
    default long remaining(int index) {
        return Long.MAX_VALUE;
    }

    /** Returns false if {@link #remaining} lacks the other nodes' usage of a window of an hour or more. */
    default boolean knowsRemaining(int index) {
        return true;
    }

    /** Returns how long it takes until more of that limit is available. */
    default long resetNanos(int index) {
        return 0;
    }

    /** Returns whether {@link #complete} has anything to do. */
    default boolean needsCompletion() {
        return false;
    }

    /** Says how the call ended, for rules that count only failures or successes, and releases permits. */
    default void complete(boolean success) {}

    /**
     * Replaces the cost that was reserved by the true one, even if that passes the limit. It corrects the rules that have a
     * {@code cost}, those for which the call named one, and the rule of a {@code Limit}; other rules count calls, and stay as
     * they are. It may come after the call has ended, and again with a later total. It does nothing to a refusal or after a
     * refund.
     */
    default void settle(long cost) {}

    /** The same for the rule of this name alone, whether it has a {@code cost} or not. */
    default void settle(String rule, long cost) {}

    /** Takes back the whole charge, as if the request had not been made, unless {@link #complete} has counted it. */
    default void refund() {}

    /** Releases the permits of concurrency rules. Other charges stay. */
    @Override
    default void close() {}
}
