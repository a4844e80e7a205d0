package dev.headgate.config;

/** Which rate limit headers responses carry. */
public enum HeaderStyle {
    /** {@code RateLimit} and {@code RateLimit-Policy}. */
    STANDARD,
    /** {@code X-RateLimit-Limit}, {@code -Remaining} and {@code -Reset}. */
    LEGACY,
    /** None; a rejection still has {@code Retry-After}. */
    OFF
}
