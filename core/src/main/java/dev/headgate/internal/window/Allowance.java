package dev.headgate.internal.window;

/**
 * What a rule, or one of its overrides, allows a key.
 *
 * @param capacity the most that may be in use; for a token bucket, its burst
 * @param fillNanos how long a token bucket takes to fill from empty; otherwise 0
 * @param plan the {@linkplain KeyTable#planNumber number} of the plan that it is for, or 0
 * @param anchor the day on which the key's periods begin, or 0 if the rule does not follow the calendar
 */
public record Allowance(int capacity, long fillNanos, int plan, int anchor) {
    /** The key has an anchor, which its function has not told yet. */
    public static final int UNKNOWN_ANCHOR = -1;

    public Allowance(int capacity, long fillNanos, int plan) {
        this(capacity, fillNanos, plan, 0);
    }

    public Allowance anchoredAt(int day) {
        return new Allowance(capacity, fillNanos, plan, day);
    }

    public Allowance forPlan(int number) {
        return new Allowance(capacity, fillNanos, number, anchor);
    }

    /** Puts a locked counter under this allowance. */
    public void applyTo(Counter counter) {
        counter.limit(capacity);
        counter.plan(plan);
        if (fillNanos != 0) {
            counter.fillsIn(fillNanos);
        } else if (anchor != 0) {
            counter.anchor(anchor);
        }
    }
}
