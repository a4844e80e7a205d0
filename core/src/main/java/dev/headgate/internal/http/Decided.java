package dev.headgate.internal.http;

import dev.headgate.decision.Decision;
import org.jspecify.annotations.Nullable;

/**
 * One of a request's decisions, linked to the one before it.
 *
 * @param late whether it was made only after the request had been answered
 */
record Decided(
        Decision decision,
        boolean byAddress,
        boolean late,
        @Nullable Decided earlier) {}
