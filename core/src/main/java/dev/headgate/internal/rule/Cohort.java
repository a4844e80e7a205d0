package dev.headgate.internal.rule;

/**
 * The keys that one version of a rule applies to, while a canary splits them.
 *
 * @param percent how many of a hundred keys are in the canary; 0 if there is none
 * @param canary whether these are the canary's keys, or the rest
 */
public record Cohort(int percent, boolean canary) {
    /** Ends the name under which a canary's decisions are counted. */
    public static final String CANARY_SUFFIX = ":canary";

    /** Every key. */
    static final Cohort ALL = new Cohort(0, false);

    /**
     * Whether the key with this hash code belongs here. All nodes and rules agree on it, and a wider canary keeps the
     * keys of a narrower one. The hash code 0, which the key of a rule with one counter has, is never in a canary.
     */
    public boolean includes(int keyHash) {
        long mixed = keyHash * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
        long hundredth = ((mixed >>> 32) * 100) >>> 32;
        return (hundredth >= 100 - percent) == canary;
    }
}
