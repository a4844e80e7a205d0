package dev.headgate.window;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a key's hash straight to its counter, past the two nodes of the cache and their cache misses. The first
 * key to want a slot keeps it; the others take the long way.
 */
final class Shortcuts {
    private static final int MOST_SLOTS = 1 << 18;

    private volatile AtomicReferenceArray<@Nullable Counter> slots = new AtomicReferenceArray<>(1);

    @Nullable
    Counter find(Object key) {
        int hash = key.hashCode();
        var current = slots;
        Counter counter = current.getAcquire(index(current, hash));
        return counter != null && counter.hash == hash && key.equals(counter.key()) && !counter.is(Counter.RETIRED)
                ? counter
                : null;
    }

    /** Makes a shortcut to one of {@code keys} counters, if its slot is free. */
    void offer(Counter counter, long keys) {
        var current = slots;
        if (current.length() < Math.min(MOST_SLOTS, 2 * keys)) {
            current = new AtomicReferenceArray<>((int) Math.min(MOST_SLOTS, 4 * Long.highestOneBit(keys)));
            slots = current;
        }
        int index = index(current, counter.hash);
        Counter holder = current.getAcquire(index);
        if (holder == null || holder.is(Counter.RETIRED)) {
            current.setRelease(index, counter);
        }
    }

    void remove(Counter counter) {
        var current = slots;
        current.compareAndSet(index(current, counter.hash), counter, null);
    }

    void clear() {
        if (slots.length() > 1) {
            slots = new AtomicReferenceArray<>(1);
        }
    }

    private static int index(AtomicReferenceArray<?> slots, int hash) {
        int mixed = hash * 0x9E3779B9;
        return (mixed ^ mixed >>> 16) & (slots.length() - 1);
    }
}
