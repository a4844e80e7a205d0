package dev.headgate.server.replay;

import org.jspecify.annotations.Nullable;

/** What one key asked of one rule, whether or not it was let through. */
final class KeyRecord {
    /** The steps in which a window moves. */
    static final int SLICES = 60;

    final Object key;
    long requests;
    long limited;
    /** The most requests in one window. */
    long peak;

    long peakNanos;

    /** Requests in each of the latest slices of the window. Most keys never see a second slice, and go without. */
    private int @Nullable [] ring;

    private long slice;
    private long inWindow;

    KeyRecord(Object key) {
        this.key = key;
    }

    /** Counts a request in the slice {@code now}, which never goes back, of the window. */
    void count(long now, long epochNanos) {
        if (now - slice >= SLICES || inWindow == 0) {
            ring = null;
            inWindow = 0;
        } else if (now > slice) {
            if (ring == null) {
                ring = new int[SLICES];
                ring[(int) (slice % SLICES)] = (int) inWindow;
            }
            for (long passed = slice + 1; passed <= now; passed++) {
                inWindow -= ring[(int) (passed % SLICES)];
                ring[(int) (passed % SLICES)] = 0;
            }
        }
        slice = now;
        if (ring != null) {
            ring[(int) (now % SLICES)]++;
        }
        if (++inWindow > peak) {
            peak = inWindow;
            peakNanos = epochNanos;
        }
    }
}
