package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import java.time.Duration;

/** A request that was not allowed, and was charged to nothing. */
record Refusal(Observer.RefusalCause cause, Rule rejectedBy, int keyLimit, long retryNanos) implements Decision {
    @Override
    public Outcome outcome() {
        return switch (cause) {
            case WINDOW_FULL, SHARE_EMPTY, BANNED, PAUSED -> Outcome.LIMITED;
            case UNAVAILABLE, OVERLOAD -> Outcome.UNAVAILABLE;
            case MISSING_KEY -> Outcome.MISSING_KEY;
            case TOO_COSTLY -> Outcome.TOO_COSTLY;
        };
    }

    @Override
    public boolean allowed() {
        return false;
    }

    @Override
    public Duration retryAfter() {
        return Duration.ofNanos(retryNanos);
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public Rule rule(int index) {

        return rejectedBy;
    }

    @Override
    public long limit(int index) {
        return keyLimit;
    }

    @Override
    public long remaining(int index) {
        return 0;
    }

    @Override
    public long resetNanos(int index) {
        return retryNanos;
    }

    @Override
    public String toString() {
        return outcome() + " by " + rejectedBy.name() + ", retry after " + retryAfter();
    }
}
