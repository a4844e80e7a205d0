package dev.headgate.http;

import dev.headgate.rule.Rule;
import java.time.Duration;

/**
 * Why a request was not let through, as a fallback or a custom rejection response sees it.
 *
 * @param standard the reply that Headgate would have sent: 429, 503 without the master, or 400 without a key
 */
public record Rejection(Request request, Rule rule, Duration retryAfter, Reply standard) {}
