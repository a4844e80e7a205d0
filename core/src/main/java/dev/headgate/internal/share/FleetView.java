package dev.headgate.internal.share;

import dev.headgate.config.RedisSettings;

/** The node's place in the fleet, and the times that follow from it. Written by the node's thread, read by all. */
final class FleetView {
    private static final long REACTION_NANOS = 100_000_000;

    /** An idle share costs a report in every lease, so it is not kept for longer than this. */
    private static final long LONGEST_IDLE_NANOS = 300_000_000_000L;

    private final long intervalNanos;
    private final long leaseNanos;
    private final long maxWaitNanos;

    /** 2^63 / (2 x split), rounded up. Multiplying by it divides exactly, and every request divides. */
    private volatile long coldReciprocal;

    private volatile int split;
    private volatile long splitAt = Long.MAX_VALUE;
    private volatile long joinedAt = Long.MAX_VALUE;
    private volatile int members;
    private volatile long roundTripNanos;
    private volatile long shortestWaitNanos = 1;
    private volatile boolean far;
    private volatile boolean degraded;
    private volatile boolean leaving;

    FleetView(RedisSettings settings) {
        members = settings.expectedNodes();
        intervalNanos = settings.reportInterval().toNanos();
        leaseNanos = settings.lease().toNanos();
        maxWaitNanos = settings.maxWait().toNanos();
    }

    /** Half of every limit is split among the nodes without a message. */
    int coldShare(int limit) {
        return (int) Math.multiplyHigh(2L * limit, coldReciprocal);
    }

    /** Returns this node's part of a tolerance. A node that is alone keeps the limit itself. */
    int partOf(int tolerated) {
        int parts = split;
        return parts <= 1 ? 0 : tolerated / parts;
    }

    void split(int granted, long now) {
        int newSplit = leaving ? 0 : granted;
        if (newSplit != split) {
            splitAt = now;
            joinedAt = Math.min(joinedAt, now);
            split = newSplit;
            coldReciprocal = newSplit == 0 ? 0 : (1L << 62) / newSplit + 1;
        }
    }

    /** Returns when the split last changed. */
    long splitAt() {
        return splitAt;
    }

    /** Returns when the node first had one. */
    long joinedAt() {
        return joinedAt;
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

    /** Returns how long calls have taken of late. */
    long roundTripNanos() {
        return roundTripNanos;
    }

    void distance(RoundTrips roundTrips) {
        roundTripNanos = roundTrips.recent();
        far = roundTrips.far();
        shortestWaitNanos = far ? 2 * roundTrips.best() : 1;
    }

    /** Whether a wait of this length would mostly end before its top-up. */
    boolean tooShort(long waitNanos) {
        return waitNanos < shortestWaitNanos;
    }

    /** Returns how long a share must last for a top-up to arrive in time, even one that needs a recall. */
    long leadNanos() {
        return 3 * roundTripNanos + REACTION_NANOS;
    }

    /** Returns how much later than its request an admission can be. */
    long latenessNanos() {
        return maxWaitNanos;
    }

    long intervalNanos() {
        return intervalNanos;
    }

    long leaseNanos() {
        return leaseNanos;
    }

    /** Returns how long before its end a lease is renewed. */
    long renewalNanos() {
        return 2 * intervalNanos + intervalNanos / 2;
    }

    /** Returns how long a key keeps room for a burst after its last request. */
    long idleNanos(long windowNanos) {
        return Math.max(leaseNanos / 2, Math.min(LONGEST_IDLE_NANOS, windowNanos / 2));
    }

    /** Returns whether any shard is out of reach or cooling down. */
    boolean degraded() {
        return degraded;
    }

    void degraded(boolean value) {
        degraded = value;
    }

    boolean leaving() {
        return leaving;
    }

    void leave(long now) {
        leaving = true;
        split(0, now);
    }
}
