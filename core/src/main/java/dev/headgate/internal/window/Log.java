package dev.headgate.internal.window;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A bounded list of (expiry, count) entries, oldest first, in one array: its size, then the pairs. Times wrap
 * around, so only their differences mean anything.
 *
 * <p>A full log merges two neighbours toward the later time. Usage can therefore count for too long, but never
 * for too short, and at any moment only one entry does: a 15th of the total at most.
 */
final class Log {
    static final int ENTRIES = 32;

    private Log() {}

    static int size(int[] log) {
        return log[0];
    }

    static int time(int[] log, int index) {
        return log[1 + 2 * index];
    }

    static int count(int[] log, int index) {
        return log[2 + 2 * index];
    }

    /** Adds an entry to a log that is not full. */
    static int[] append(int @Nullable [] old, int time, int count) {
        int[] log = old == null ? new int[1 + 2] : old;
        int size = size(log);
        if (size > 0 && time - time(log, size - 1) <= 0) {
            log[2 * size] += count;
            return log;
        }
        if (log.length == 1 + 2 * size) {
            log = Arrays.copyOf(log, 1 + 2 * Math.min(ENTRIES, 2 * size));
        }
        log[1 + 2 * size] = time;
        log[2 + 2 * size] = count;
        log[0] = size + 1;
        return log;
    }

    /** Merges the pair that delays the least usage by the least time, of those no larger than an average pair. */
    static void mergeCheapest(int[] log) {
        long total = 0;
        for (int i = 0; i < size(log); i++) {
            total += count(log, i);
        }
        long largest = 2 * total / (size(log) - 1);
        int cheapest = 0;
        long leastHarm = Long.MAX_VALUE;
        for (int i = 0; i < size(log) - 1; i++) {
            int delay = time(log, i + 1) - time(log, i);
            long harm = (long) count(log, i) * delay;
            if (harm < leastHarm && (long) count(log, i) + count(log, i + 1) <= largest) {
                leastHarm = harm;
                cheapest = i;
            }
        }
        log[4 + 2 * cheapest] += count(log, cheapest);
        remove(log, cheapest, 1);
    }

    /** Takes up to {@code most} from an entry, and returns how much that was. */
    static int take(int[] log, int index, int most) {
        int taken = Math.min(most, count(log, index));
        log[2 + 2 * index] -= taken;
        return taken;
    }

    static void remove(int[] log, int index, int entries) {
        if (entries > 0) {
            int after = index + entries;
            System.arraycopy(log, 1 + 2 * after, log, 1 + 2 * index, 2 * (size(log) - after));
            log[0] -= entries;
        }
    }
}
