package dev.headgate.time;

import java.util.Arrays;

/** The spans in which the cached time stood still for too long. Immutable, and bounded. */
final class Stalls {
    static final int KEPT = 1024;
    static final Stalls NONE = new Stalls(new long[0], new long[0], 0);

    private final long[] starts;
    private final long[] ends;
    private final long longestForgotten;

    private Stalls(long[] starts, long[] ends, long longestForgotten) {
        this.starts = starts;
        this.ends = ends;
        this.longestForgotten = longestForgotten;
    }

    Stalls plus(long start, long end) {
        int dropped = starts.length == KEPT ? 1 : 0;
        long[] newStarts = Arrays.copyOfRange(starts, dropped, starts.length + 1);
        long[] newEnds = Arrays.copyOfRange(ends, dropped, ends.length + 1);
        newStarts[newStarts.length - 1] = start;
        newEnds[newEnds.length - 1] = end;
        return new Stalls(newStarts, newEnds, Math.max(longestForgotten, dropped * lengthOfFirst()));
    }

    private long lengthOfFirst() {
        return starts.length == 0 ? 0 : ends[0] - starts[0];
    }

    /** Returns a time no earlier than the end of the stall, if any, in which {@code stamp} lies. */
    long endOf(long stamp) {
        if (starts.length == 0) {
            return stamp;
        }
        int found = Arrays.binarySearch(starts, stamp);
        int index = found >= 0 ? found : -found - 2;
        return index >= 0 ? Math.max(stamp, ends[index]) : Math.min(stamp + longestForgotten, starts[0]);
    }
}
