package dev.headgate.http;

import dev.headgate.decision.Decision;
import org.jspecify.annotations.Nullable;

/** One of a request's decisions, linked to the one before it. */
record Charge(Decision decision, Phase stage, @Nullable Charge earlier) {}
