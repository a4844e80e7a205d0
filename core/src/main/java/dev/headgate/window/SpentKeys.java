package dev.headgate.window;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers, in fixed memory, until when one rule's evicted keys were spent or banned: a Bloom filter whose cells hold
 * times. It never frees a key early. It can block a new key of that rule by mistake: about 3 in 100 once it holds as
 * many keys as the rule's table, and most of them at five times that.
 */
final class SpentKeys {
    private static final int PROBES = 3;
    private static final int CELLS_PER_KEY = 8;
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    /** Secret, because anyone can make a key whose {@code hashCode} is that of a victim's. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private volatile @Nullable AtomicIntegerArray seconds;
    private long lapsesAt;

    /** Blocks a key. The first key gives the filter its size, to suit a table of {@code tableSize} keys. */
    synchronized void block(Object key, long untilNanos, long tableSize) {
        AtomicIntegerArray cells = seconds;
        if (cells == null) {
            cells = new AtomicIntegerArray((int) Math.max(1 << 14, Math.min(1 << 26, tableSize) * CELLS_PER_KEY));
            seconds = cells;
        }
        int until = (int) Math.min(Integer.MAX_VALUE, (untilNanos + SECOND - 1) / SECOND);
        lapsesAt = Math.max(lapsesAt, until * SECOND);
        long hash = hash(key);
        for (int i = 0; i < PROBES; i++) {
            cells.accumulateAndGet(cell(cells, hash, i), until, Math::max);
        }
    }

    long blockedUntil(Object key) {
        AtomicIntegerArray cells = seconds;
        if (cells == null) {
            return 0;
        }
        long hash = hash(key);
        int until = Integer.MAX_VALUE;
        for (int i = 0; i < PROBES && until > 0; i++) {
            until = Math.min(until, cells.get(cell(cells, hash, i)));
        }
        return until * SECOND;
    }

    synchronized void forgetIfLapsed(long now) {
        if (now >= lapsesAt) {
            seconds = null;
        }
    }

    private static int cell(AtomicIntegerArray cells, long hash, int probe) {
        return (int) (((mix(hash + probe) >>> 32) * cells.length()) >>> 32);
    }

    private long hash(Object key) {
        String text = key.toString();
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash + text.charAt(i));
        }
        return mix(hash);
    }

    private static long mix(long value) {
        long mixed = value * MIX;
        return (mixed ^ (mixed >>> 29)) * MIX;
    }
}
