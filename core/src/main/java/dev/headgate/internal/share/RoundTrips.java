package dev.headgate.internal.share;

import java.util.concurrent.TimeUnit;

/** The round trip to the master: the best of the last one to two minutes, and that of the last few calls. */
final class RoundTrips {
    private static final long NEAR_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
    /** A near node can look this slow while its code is cold or its machine is busy. */
    private static final long DOUBTFUL_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

    private static final long PERIOD_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int PROBES_PER_PERIOD = 200;
    /** The first calls load code and run side by side, so they say little. */
    private static final int FIRST_PROBES = 3;

    private static final long UNKNOWN = Long.MAX_VALUE;

    private long best = UNKNOWN;
    private long previousBest = UNKNOWN;
    private long recent;
    private long periodEnd;
    private int probesLeft;
    private int firstProbesLeft = FIRST_PROBES;
    private boolean far;

    void add(long nanos, long now) {
        if (now >= periodEnd) {
            previousBest = best;
            best = UNKNOWN;
            periodEnd = now + PERIOD_NANOS;
            probesLeft = PROBES_PER_PERIOD;
        }
        // Quick to rise, so that a master that has slowed down is not taken for dead.
        recent = nanos > recent ? nanos : (recent + nanos) / 2;
        best = Math.min(best, nanos);
        if (!inDoubt() || best() >= DOUBTFUL_NANOS) {
            far = best() >= NEAR_NANOS;
        }
    }

    boolean known() {
        return best != UNKNOWN;
    }

    long best() {
        return known() ? Math.min(best, previousBest) : 0;
    }

    long recent() {
        return recent;
    }

    boolean far() {
        return far;
    }

    /** Returns whether more samples could still show the node to be near. */
    boolean inDoubt() {
        return probesLeft > 0 && best() >= NEAR_NANOS && (best() < DOUBTFUL_NANOS || firstProbesLeft > 0);
    }

    void probing() {
        probesLeft--;
        firstProbesLeft = Math.max(0, firstProbesLeft - 1);
    }
}
