package dev.headgate.window;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, in fixed memory, until when evicted keys were spent or banned: a Bloom filter whose cells hold times.
 * It never frees a key early. It can block an innocent one, which becomes likely only once about as many spent keys
 * have been evicted as the tables hold.
 */
final class SpentKeys {
    private static final int PROBES = 3;
    private static final int CELLS_PER_KEY = 8;
    private static final long MIX = 0x9E3779B97F4A7C15L;

    private final int cells;
    private volatile @Nullable AtomicIntegerArray seconds;

    SpentKeys(long maxKeys) {
        cells = (int) Math.max(1 << 16, Math.min(1 << 26, maxKeys) * CELLS_PER_KEY);
    }

    synchronized void block(long seed, Object key, long untilNanos) {
        AtomicIntegerArray table = seconds;
        if (table == null) {
            table = new AtomicIntegerArray(cells);
            seconds = table;
        }
        int until = (int) Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toSeconds(untilNanos) + 1);
        long hash = hash(seed, key);
        for (int i = 0; i < PROBES; i++) {
            table.accumulateAndGet(cell(hash, i), until, Math::max);
        }
    }

    long blockedUntil(long seed, Object key) {
        AtomicIntegerArray table = seconds;
        if (table == null) {
            return 0;
        }
        long hash = hash(seed, key);
        int until = Integer.MAX_VALUE;
        for (int i = 0; i < PROBES && until > 0; i++) {
            until = Math.min(until, table.get(cell(hash, i)));
        }
        return TimeUnit.SECONDS.toNanos(until);
    }

    private int cell(long hash, int probe) {
        return (int) (((mix(hash + probe) >>> 32) * cells) >>> 32);
    }

    /** Seeded, because anyone can make a key whose {@code hashCode} is that of a victim's. */
    private static long hash(long seed, Object key) {
        String text = key.toString();
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash + text.charAt(i));
        }
        return hash;
    }

    private static long mix(long value) {
        long mixed = value * MIX;
        return (mixed ^ (mixed >>> 29)) * MIX;
    }
}
