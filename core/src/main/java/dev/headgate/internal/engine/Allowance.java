package dev.headgate.internal.engine;

import dev.headgate.annotations.Algorithm;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;

/**
 * What a rule, or one of its overrides, allows a key.
 *
 * @param capacity the most that may be in use; for a token bucket, its burst
 * @param fillNanos how long a token bucket takes to fill from empty; otherwise 0
 */
record Allowance(int capacity, long fillNanos) {
    /** An override scales a bucket's burst along with its rate. The burst is rounded; the rate is not. */
    static Allowance of(Rule rule, long limit) {
        if (rule.algorithm() != Algorithm.TOKEN_BUCKET) {
            return new Allowance((int) limit, 0);
        }
        long burst = limit == 0 || rule.limit() == 0
                ? limit
                : Math.max(1, Math.min(Integer.MAX_VALUE - 1, limit * rule.burst() / rule.limit()));
        return new Allowance((int) burst, Window.fillNanos(rule.per(), burst, limit));
    }

    /** Puts a locked counter under this allowance. */
    void applyTo(Counter counter) {
        counter.limit(capacity);
        if (fillNanos != 0) {
            counter.fillsIn(fillNanos);
        }
    }
}
