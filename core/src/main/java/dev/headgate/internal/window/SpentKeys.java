package dev.headgate.internal.window;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Remembers until when one rule's keys are spent or banned, once they have no counter. It keeps a hash of each in
 * {@link SpentMemory}, so fewer than one other key in a million is mistaken for one of them. Times round up to a second.
 *
 * <p>Where a key can get a higher limit of its own, that it is spent is an entry apart from its ban. That entry has the
 * limit, and blocks no counter with a higher one.
 */
final class SpentKeys {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final SpentMemory memory;

    /** Secret, because anyone can make a key whose {@code hashCode} is that of a victim's. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** Spares a rule that has no entries the hashing. */
    private final AtomicLong size = new AtomicLong();

    private volatile boolean keepsLimits;

    SpentKeys(SpentMemory memory) {
        this.memory = memory;
    }

    void keepLimits() {
        keepsLimits = true;
    }

    /** Stands in for a locked counter that is locked out, or spent, for so much longer. */
    void replace(Counter counter, long blockedNanos, long spentNanos, long now) {
        if (!keepsLimits) {
            block(counter.key(), now + Math.max(blockedNanos, spentNanos), now);
            return;
        }
        long hash = spentHash(counter.key());
        // A lock-out that only came from that entry must not turn into a ban.
        if (now + blockedNanos != until(hash)) {
            block(counter.key(), now + blockedNanos, now);
        }
        put(hash, now + spentNanos, counter.limit(), now);
    }

    /** Locks out a new counter if its key is spent or banned. */
    void applyTo(Counter counter) {
        followLimit(counter);
        long until = blockedUntil(counter.key());
        if (until > 0) {
            counter.block(until);
        }
    }

    /** Locks a counter out or frees it, by the limit that it has now. */
    void followLimit(Counter counter) {
        if (!keepsLimits || size() == 0) {
            return;
        }
        long hash = spentHash(counter.key());
        long until = until(hash);
        if (until == 0) {
            return;
        }
        if (counter.limit() <= memory.limit(this, hash)) {
            counter.block(until);
        } else {
            counter.shortenBlock(until, blockedUntil(counter.key()));
        }
    }

    /** Blocks a key, unless it is already for longer. Either way it becomes the newest. */
    void block(Object key, long untilNanos, long now) {
        put(hash(key), untilNanos, 0, now);
    }

    private void put(long hash, long untilNanos, int limit, long now) {
        if (untilNanos > now) {
            memory.put(this, hash, second(untilNanos - 1) + 1, limit, second(now));
        }
    }

    /** Returns the end of the key's block, which may have passed, or 0. */
    long blockedUntil(Object key) {
        return size() == 0 ? 0 : until(hash(key));
    }

    private long until(long hash) {
        return memory.untilSecond(this, hash) * SECOND;
    }

    void remove(Object key) {
        if (size() > 0) {
            memory.remove(this, hash(key));
            if (keepsLimits) {
                memory.remove(this, spentHash(key));
            }
        }
    }

    long size() {
        return size.get();
    }

    void resizedBy(int entries) {
        size.addAndGet(entries);
    }

    /** Returns the second in which a time falls. It saturates early enough for the next one to fit an int too. */
    static int second(long nanos) {
        return (int) Math.min(Integer.MAX_VALUE - 1, nanos / SECOND);
    }

    private long spentHash(Object key) {
        return ~hash(key);
    }

    private long hash(Object key) {
        // A key of one part can spell the text of a key of several.
        return Keys.hash(key instanceof String ? seed : ~seed, key.toString());
    }
}
