package dev.headgate.internal.http;

import dev.headgate.decision.Decision;
import org.jspecify.annotations.Nullable;

/** One of a request's decisions, linked to the one before it. */
record Decided(
        Decision decision, boolean byAddress, @Nullable Decided earlier) {}
