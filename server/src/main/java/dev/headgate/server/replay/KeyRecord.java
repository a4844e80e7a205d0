package dev.headgate.server.replay;

import org.jspecify.annotations.Nullable;

/** What one key asked of one rule, whether or not it was let through. */
final class KeyRecord {
    final Object key;
    long requests;
    long limited;
    /** The most requests in one window. */
    long peak;

    long peakSecond;

    /** Requests in each of the latest slices of the window. Most keys never see a second slice, and go without. */
    private int @Nullable [] ring;

    private long slice;
    private long inWindow;

    KeyRecord(Object key) {
        this.key = key;
    }

    /** Counts a request in the slice {@code now}, which never goes back, of a window of so many slices. */
    void count(long now, int slices, long epochSecond) {
        if (now - slice >= slices || inWindow == 0) {
            ring = null;
            inWindow = 0;
        } else if (now > slice) {
            if (ring == null) {
                ring = new int[slices];
                ring[(int) (slice % slices)] = (int) inWindow;
            }
            for (long passed = slice + 1; passed <= now; passed++) {
                inWindow -= ring[(int) (passed % slices)];
                ring[(int) (passed % slices)] = 0;
            }
        }
        slice = now;
        if (ring != null) {
            ring[(int) (now % slices)]++;
        }
        if (++inWindow > peak) {
            peak = inWindow;
            peakSecond = epochSecond;
        }
    }
}
