package dev.headgate.simulation;

import java.util.Arrays;

/** The times of events, in order. */
final class Timeline {
    private long[] times = new long[16];
    private int size;

    void add(long time) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
        }
        times[size++] = time;
    }

    int size() {
        return size;
    }

    long get(int index) {
        return times[index];
    }

    /** Returns how many events lie in {@code (from, to]}. */
    int between(long from, long to) {
        return (int) Arrays.stream(times, 0, size)
                .filter(time -> time > from && time <= to)
                .count();
    }

    /** Returns the most events in any window that ends at or after {@code since}. */
    int mostWithin(long windowNanos, long since) {
        int most = 0;
        int first = 0;
        for (int last = 0; last < size; last++) {
            while (times[first] + windowNanos <= times[last]) {
                first++;
            }
            most = times[last] >= since ? Math.max(most, last - first + 1) : most;
        }
        return most;
    }
}
