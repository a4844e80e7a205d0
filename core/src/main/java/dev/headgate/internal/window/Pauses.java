package dev.headgate.internal.window;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The paused keys of one table. A pause lives here and not in the key's counter, which only has the flag
 * {@link Counter#PAUSED}: so it costs other keys nothing, and outlasts an eviction.
 */
public final class Pauses {
    static final int MOST = 50_000;
    private static final long PRUNE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final KeyTable table;
    private final Map<Object, Long> ends = new ConcurrentHashMap<>();
    private volatile long pruneAt;

    Pauses(KeyTable table) {
        this.table = table;
    }

    /** Pauses a key, unless it is already for longer. With no room for it, it is locked out. Hold no counter's lock. */
    public void extend(Object key, long until, long now) {
        if (now >= pruneAt) {
            pruneAt = now + PRUNE_NANOS;
            ends.values().removeIf(end -> end <= now);
        }
        if (ends.size() >= MOST && !ends.containsKey(key)) {
            table.block(key, until);
            return;
        }
        ends.merge(key, until, Math::max);
        Counter counter = table.lockOrElse(key, () -> {});
        if (counter != null) {
            counter.set(Counter.PAUSED);
            counter.unlock();
        }
    }

    /** Returns whether there was a pause to lift. */
    public boolean lift(Object key) {
        return ends.remove(key) != null;
    }

    /** Returns when the key's pause ends or has ended, or 0. */
    public long end(Object key) {
        return ends.getOrDefault(key, 0L);
    }

    /** Returns for how much longer a key is paused. Needs the counter's lock. */
    public long nanos(Counter counter, long now) {
        long left = counter.is(Counter.PAUSED) ? end(counter.key()) - now : 0;
        if (left <= 0) {
            counter.unset(Counter.PAUSED);
        }
        return Math.max(0, left);
    }

    void applyTo(Counter fresh) {
        if (ends.containsKey(fresh.key())) {
            fresh.set(Counter.PAUSED);
        }
    }
}
