package dev.headgate.internal.window;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Remembers until when one rule's keys are spent or banned, once they have no counter. It keeps a hash of each in
 * {@link SpentMemory}, so fewer than one other key in a million is mistaken for one of them. Times round up to a second.
 */
final class SpentKeys {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final SpentMemory memory;

    /** Secret, because anyone can make a key whose {@code hashCode} is that of a victim's. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** Spares a rule that has no entries the hashing. */
    private final AtomicLong size = new AtomicLong();

    SpentKeys(SpentMemory memory) {
        this.memory = memory;
    }

    /** Blocks a key, unless it is already for longer. Either way it becomes the newest. */
    void block(Object key, long untilNanos, long now) {
        if (untilNanos > now) {
            memory.put(this, hash(key), second(untilNanos - 1) + 1, second(now));
        }
    }

    /** Returns the end of the key's block, which may have passed, or 0. */
    long blockedUntil(Object key) {
        return size() == 0 ? 0 : memory.untilSecond(this, hash(key)) * SECOND;
    }

    void remove(Object key) {
        if (size() > 0) {
            memory.remove(this, hash(key));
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

    private long hash(Object key) {
        // A key of one part can spell the text of a key of several.
        return Keys.hash(key instanceof String ? seed : ~seed, key.toString());
    }
}
