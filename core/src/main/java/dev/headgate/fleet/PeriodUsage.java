package dev.headgate.fleet;

import java.time.Instant;

/**
 * What one key has used in one period of a rule, on all nodes together.
 *
 * @param key its text form, which holds no secret
 * @param end the first moment of the next period
 * @param used the cost of its calls, after refunds and corrections; it can be above the limit
 */
public record PeriodUsage(String key, Instant start, Instant end, long used) {
    /** A key's period, seen from now. With an {@code anchor}, keys differ in when theirs begin. */
    public enum Which {
        CURRENT,
        PREVIOUS
    }
}
