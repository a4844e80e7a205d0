package dev.headgate.internal.window;

/**
 * What a rule, or one of its overrides, allows a key.
 *
 * @param capacity the most that may be in use; for a token bucket, its burst
 * @param fillNanos how long a token bucket takes to fill from empty; otherwise 0
 * @param plan the {@linkplain KeyTable#planNumber number} of the plan that it is for, or 0
 */
public record Allowance(int capacity, long fillNanos, int plan) {
    public Allowance forPlan(int number) {
        return new Allowance(capacity, fillNanos, number);
    }

    /** Puts a locked counter under this allowance. */
    public void applyTo(Counter counter) {
        counter.limit(capacity);
        counter.plan(plan);
        if (fillNanos != 0) {
            counter.fillsIn(fillNanos);
        }
    }
}
