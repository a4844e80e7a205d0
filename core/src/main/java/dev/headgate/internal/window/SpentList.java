package dev.headgate.internal.window;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One rule's entries in one {@link SpentShard}, oldest first. Searching them in order takes about a microsecond, and
 * spares the empty slots and the ages that a hash table would need. Needs the shard's lock.
 */
final class SpentList {
    private final SpentKeys owner;
    private int[] fingerprints = {};
    private int[] untilSeconds = {};

    /** Null while all are 0. */
    private int @Nullable [] limits;

    private int size;

    /** Nothing lapses earlier, so a full shard is searched for lapsed entries at most once a second. */
    private int firstLapseSecond = Integer.MAX_VALUE;

    SpentList(SpentKeys owner) {
        this.owner = owner;
    }

    SpentKeys owner() {
        return owner;
    }

    int size() {
        return size;
    }

    /** Returns 0 if there is no such entry. */
    int untilSecond(int fingerprint) {
        int index = indexOf(fingerprint);
        return index < 0 ? 0 : untilSeconds[index];
    }

    /** Returns 0 if there is no such entry. */
    int limit(int fingerprint) {
        int index = indexOf(fingerprint);
        return index < 0 || limits == null ? 0 : limits[index];
    }

    /** Adds an entry that is not there yet. */
    void add(int fingerprint, int untilSecond, int limit) {
        if (size == fingerprints.length) {
            reallocate();
        }
        if (limits == null && limit != 0) {
            limits = new int[fingerprints.length];
        }
        if (limits != null) {
            limits[size] = limit;
        }
        fingerprints[size] = fingerprint;
        untilSeconds[size] = untilSecond;
        size++;
        owner.resizedBy(1);
        firstLapseSecond = Math.min(firstLapseSecond, untilSecond);
    }

    /** Removes an entry, and returns what {@link #untilSecond} would have. */
    int remove(int fingerprint) {
        int index = indexOf(fingerprint);
        if (index < 0) {
            return 0;
        }
        int untilSecond = untilSeconds[index];
        removeAt(index);
        return untilSecond;
    }

    void removeOldest() {
        removeAt(0);
    }

    void dropLapsed(int nowSecond) {
        if (nowSecond < firstLapseSecond) {
            return;
        }
        firstLapseSecond = Integer.MAX_VALUE;
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (untilSeconds[i] > nowSecond) {
                firstLapseSecond = Math.min(firstLapseSecond, untilSeconds[i]);
                if (limits != null) {
                    limits[kept] = limits[i];
                }
                fingerprints[kept] = fingerprints[i];
                untilSeconds[kept++] = untilSeconds[i];
            }
        }
        truncate(kept);
    }

    private int indexOf(int fingerprint) {
        for (int i = 0; i < size; i++) {
            if (fingerprints[i] == fingerprint) {
                return i;
            }
        }
        return -1;
    }

    private void removeAt(int index) {
        System.arraycopy(fingerprints, index + 1, fingerprints, index, size - index - 1);
        System.arraycopy(untilSeconds, index + 1, untilSeconds, index, size - index - 1);
        if (limits != null) {
            System.arraycopy(limits, index + 1, limits, index, size - index - 1);
        }
        truncate(size - 1);
    }

    private void truncate(int newSize) {
        owner.resizedBy(newSize - size);
        size = newSize;
        // Two steps of slack, so that a list whose size wavers is not copied each time.
        if (fingerprints.length > roomFor(roomFor(size))) {
            reallocate();
        }
    }

    private void reallocate() {
        fingerprints = Arrays.copyOf(fingerprints, roomFor(size));
        untilSeconds = Arrays.copyOf(untilSeconds, roomFor(size));
        limits = limits == null ? null : Arrays.copyOf(limits, roomFor(size));
    }

    private static int roomFor(int entries) {
        return Math.min(SpentShard.CAPACITY, entries + entries / 16 + 2);
    }
}
