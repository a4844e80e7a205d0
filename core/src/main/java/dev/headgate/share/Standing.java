package dev.headgate.share;

/** The node's place in the fleet. Written by the node's thread, read by every request. */
final class Standing {
    private static final long REACTION_NANOS = 100_000_000;

    /** 2^63 / (2 x split), rounded up. Multiplying by it divides exactly, and every request divides. */
    private volatile long coldReciprocal;

    private volatile int split;
    private volatile int members;
    private volatile long roundTripNanos;
    private volatile boolean far;
    private volatile boolean degraded;
    private volatile boolean swamped;
    private volatile boolean leaving;

    Standing(int expectedMembers) {
        members = expectedMembers;
    }

    /** Half of every limit is split among the nodes without a message. */
    int coldShare(int limit) {
        return (int) Math.multiplyHigh(2L * limit, coldReciprocal);
    }

    /** Returns how much a far node may owe: its part of the tolerance, or one request. */
    int overdraft(int tolerated) {
        int parts = split;
        return parts == 0 ? 0 : Math.max(1, tolerated / parts);
    }

    void split(int newSplit) {
        split = leaving ? 0 : newSplit;
        coldReciprocal = split == 0 ? 0 : (1L << 62) / split + 1;
    }

    int members() {
        return members;
    }

    void members(int count) {
        members = Math.max(1, count);
    }

    boolean far() {
        return far;
    }

    long roundTripNanos() {
        return roundTripNanos;
    }

    /** Returns how long a share must last for a top-up to arrive in time, even one that needs a recall. */
    long leadNanos() {
        return 3 * roundTripNanos + REACTION_NANOS;
    }

    void distance(long roundTrip, boolean isFar) {
        roundTripNanos = roundTrip;
        far = isFar;
    }

    /** Returns whether any shard is out of reach or cooling down. */
    boolean degraded() {
        return degraded;
    }

    void degraded(boolean value) {
        degraded = value;
    }

    /** Returns whether new keys come so much faster than they can be reported that memory would run out. */
    boolean swamped() {
        return swamped;
    }

    void swamped(boolean value) {
        swamped = value;
    }

    boolean leaving() {
        return leaving;
    }

    void leave() {
        leaving = true;
        split(0);
    }
}
