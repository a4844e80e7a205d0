package dev.headgate.decision;

import java.time.Duration;
import java.time.Instant;

/**
 * What a listener hears. A {@code key} is written as the dashboard shows it: its parts joined by {@code |}, with a hash
 * in place of each secret.
 */
public sealed interface LimitEvent {
    Instant time();

    /** The name of the rule. */
    String rule();

    /** A request was not allowed. */
    record Rejected(Instant time, String rule, String key, Outcome outcome, Duration retryAfter)
            implements LimitEvent {}

    /** A rule in shadow mode would have rejected a request. */
    record ShadowRejected(Instant time, String rule, String key) implements LimitEvent {}

    /** A rejected request for a path got the answer of the rule's fallback. It follows that request's {@link Rejected}. */
    record FellBack(Instant time, String rule, String fallback, String path) implements LimitEvent {}

    /** A key broke its limit, and is locked out. */
    record Banned(Instant time, String rule, String key, Duration length) implements LimitEvent {}

    /**
     * A key's usage has reached one of its rule's thresholds. One node hears of that, once in a period.
     *
     * @param used the fleet's usage when that was seen, as far as the node knew it
     */
    record ThresholdReached(
            Instant time, String rule, String key, int percent, long used, long limit, Instant periodEnd)
            implements LimitEvent {}
}
