package dev.headgate.window;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.Collection;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** The counters of one rule. Caffeine bounds them; they do not expire there, since that costs a clock read. */
public final class KeyTable {
    private final KeyTables tables;
    private final Window window;
    private final long seed;
    private final Cache<Object, Counter> cache;
    private final ConcurrentMap<Object, Counter> counters;

    KeyTable(KeyTables tables, Window window, long seed, long maxKeys) {
        this.tables = tables;
        this.window = window;
        this.seed = seed;
        this.cache = Caffeine.newBuilder()
                .maximumSize(maxKeys)
                .executor(Runnable::run)
                .<Object, Counter>evictionListener(this::evicted)
                .build();
        this.counters = cache.asMap();
    }

    public Window window() {
        return window;
    }

    /** Returns the key's counter, creating it if need be. Hold no counter's lock: this may evict. */
    public Counter counter(Object key) {
        Counter known = counters.get(key);
        return known != null ? known : create(key);
    }

    /** Returns the key's counter, if it has one. */
    public @Nullable Counter find(Object key) {
        return counters.get(key);
    }

    /** Returns a live view of the counters. */
    public Collection<Counter> counters() {
        return counters.values();
    }

    /** Like {@link #counter}, for a key that was just found to have none. */
    public Counter create(Object key) {
        Counter fresh = window.newCounter(key, tables.nextSerial());
        long blockedUntil = tables.spentKeys().blockedUntil(seed, key);
        if (blockedUntil > 0) {
            fresh.block(blockedUntil);
        }
        Counter raced = counters.putIfAbsent(key, fresh);
        if (raced != null) {
            return raced;
        }
        tables.added();
        return fresh;
    }

    /** Forgets a key's usage and lock-out, and returns the emptied counter, if it had one. */
    public @Nullable Counter reset(Object key) {
        Counter counter = counters.get(key);
        if (counter != null) {
            counter.lock();
            counter.clear();
            counter.unset(Counter.BLOCKED);
            counter.set(Counter.RETIRED); // so that a late refund cannot reach the key's next counter
            counter.unlock();
            remove(counter);
        }
        if (tables.spentKeys().blockedUntil(seed, key) > 0) {
            Counter pardoned = counter(key);
            pardoned.lock();
            pardoned.unset(Counter.BLOCKED);
            pardoned.unlock();
        }
        return counter;
    }

    void removeIfIdle(Counter counter, long now) {
        counter.lock();
        boolean idle = counter.idle(now);
        if (idle) {
            counter.set(Counter.RETIRED);
        }
        counter.unlock();
        if (idle) {
            remove(counter);
        }
    }

    private void remove(Counter counter) {
        if (counters.remove(counter.key(), counter)) {
            tables.removed(false);
        }
    }

    private void evicted(@Nullable Object key, @Nullable Counter counter, RemovalCause cause) {
        if (counter == null) {
            return;
        }
        long now = tables.now();
        counter.lock();
        boolean idle = counter.idle(now);
        long blocked = counter.blockedNanos(now);
        if (counter.used() >= counter.limit()) {
            blocked = Math.max(blocked, counter.nanosUntilAtMost(0, now));
        }
        counter.set(Counter.RETIRED);
        counter.unlock();
        if (blocked > 0) {
            tables.spentKeys().block(seed, counter.key(), now + blocked);
        }
        tables.removed(!idle);
    }

    long size() {
        return cache.estimatedSize();
    }

    void bound(long maxKeys) {
        cache.policy().eviction().orElseThrow().setMaximum(maxKeys);
    }
}
