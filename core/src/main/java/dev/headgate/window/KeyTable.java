package dev.headgate.window;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one rule. Caffeine bounds them; they do not expire there, since that costs a clock read.
 *
 * <p>Caffeine picks its victims by how often they are read, not by what they hold. So a victim that would gain much
 * from a fresh start moves to a shelter, and once that is full, a spent or banned one to {@link SpentKeys}.
 */
public final class KeyTable {
    private final KeyTables tables;
    private final Window window;
    private final Cache<Object, Counter> cache;
    private final ConcurrentMap<Object, Counter> counters;
    private final Map<Object, Counter> sheltered = new ConcurrentHashMap<>();
    private final Shortcuts shortcuts = new Shortcuts();
    private final SpentKeys spentKeys = new SpentKeys();

    KeyTable(KeyTables tables, Window window, long maxKeys) {
        this.tables = tables;
        this.window = window;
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
        Counter known = find(key);
        return known != null ? known : create(key);
    }

    /** Returns the key's counter, if it has one. */
    public @Nullable Counter find(Object key) {
        Counter counter = shortcuts.find(key);
        return counter != null ? counter : lookUp(key);
    }

    /** There are shortcuts only while there is room: near an eviction, Caffeine must see which keys are read. */
    private @Nullable Counter lookUp(Object key) {
        Counter cached = counters.get(key);
        if (!tables.roomy()) {
            shortcuts.clear();
        } else if (cached != null) {
            shortcuts.offer(cached, cached());
        }
        return cached != null ? cached : sheltered.get(key);
    }

    /** Returns the counters, as they are while the stream is read. */
    public Stream<Counter> counters() {
        return Stream.concat(counters.values().stream(), sheltered.values().stream());
    }

    /** Like {@link #counter}, for a key that was just found to have none. */
    public Counter create(Object key) {
        Counter counter = counters.computeIfAbsent(key, this::newCounter);
        tables.makeRoom();
        return counter != null ? counter : counter(key);
    }

    /** Runs under the cache's lock on the key, as an eviction does, so a key is never in both places. */
    private @Nullable Counter newCounter(Object key) {
        if (sheltered.containsKey(key)) {
            return null;
        }
        Counter fresh = window.newCounter(key, tables.added());
        long blockedUntil = spentKeys.blockedUntil(key);
        if (blockedUntil > 0) {
            fresh.block(blockedUntil);
        }
        return fresh;
    }

    /** Forgets a key's usage and lock-out, and returns the emptied counter, if it had one. */
    public @Nullable Counter reset(Object key) {
        Counter counter = find(key);
        if (counter != null) {
            counter.lock();
            counter.clear();
            counter.unset(Counter.BLOCKED);
            counter.set(Counter.RETIRED); // so that a late refund cannot reach the key's next counter
            counter.unlock();
            remove(counter);
        }
        if (spentKeys.blockedUntil(key) > tables.now()) {
            Counter pardoned = counter(key);
            pardoned.lock();
            pardoned.unset(Counter.BLOCKED);
            pardoned.set(Counter.PARDONED);
            pardoned.unlock();
        }
        return counter;
    }

    void removeIfIdle(Counter counter, long now) {
        counter.lock();
        if (counter.is(Counter.PARDONED) && spentKeys.blockedUntil(counter.key()) <= now) {
            counter.unset(Counter.PARDONED);
        }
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
        shortcuts.remove(counter);
        if (counters.remove(counter.key(), counter)) {
            tables.removed(false);
        } else if (sheltered.remove(counter.key(), counter)) {
            tables.leaveShelter();
            tables.removed(false);
        }
    }

    private void evicted(@Nullable Object key, @Nullable Counter counter, RemovalCause cause) {
        if (counter == null) {
            return;
        }
        long now = tables.now();
        counter.lock();
        try {
            boolean idle = counter.is(Counter.RETIRED) || counter.idle(now);
            if (idle || !shelter(counter, now)) {
                counter.set(Counter.RETIRED);
                tables.removed(!idle);
            }
        } finally {
            counter.unlock();
        }
    }

    /** Returns whether the counter lives on. If not, its key stays blocked if it is spent or banned. */
    private boolean shelter(Counter counter, long now) {
        long blocked = counter.blockedNanos(now);
        if (counter.limit() - counter.used() < window.usualCost()) {
            blocked = Math.max(blocked, counter.nanosUntilAtMost(0, now));
        }
        boolean vital = counter.is(Counter.QUEUED | Counter.PARDONED) || (window.holdsPermits() && counter.used() > 0);
        boolean valuable = blocked > 0 || counter.used() > counter.limit() / 2;
        if ((vital || valuable) && tables.enterShelter(vital)) {
            sheltered.put(counter.key(), counter);
            return true;
        }
        if (blocked > 0) {
            spentKeys.block(counter.key(), now + blocked, cached());
        }
        return false;
    }

    /** Lets go of what has lapsed, and returns whether there are counters to sweep. */
    boolean beginSweep(long now) {
        spentKeys.forgetIfLapsed(now);
        return cached() > 0 || !sheltered.isEmpty();
    }

    long cached() {
        return cache.estimatedSize();
    }

    void bound(long maxKeys) {
        shortcuts.clear();
        cache.policy().eviction().orElseThrow().setMaximum(maxKeys);
    }
}
