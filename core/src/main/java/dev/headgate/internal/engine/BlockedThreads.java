package dev.headgate.internal.engine;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the container's threads that waiting requests hold, to the setting and to three quarters of the pool. Past
 * the bound, the key that has most of them loses its last in line, so one client cannot keep another from waiting.
 */
final class BlockedThreads {
    private final Map<Object, Deque<Waiter>> byKey = new HashMap<>();
    private final int setting;
    private int largestPool;
    private int count;

    BlockedThreads(int setting) {
        this.setting = setting;
    }

    /** @param queued whether the wait is in a queue, and so may last longer than a pool takes to grow */
    void enter(Object key, Waiter waiter, boolean queued) {
        Waiter surplus = add(key, waiter, queued ? ContainerPool.present() : Integer.MAX_VALUE);
        if (surplus != null) {
            surplus.shed();
        }
    }

    private synchronized @Nullable Waiter add(Object key, Waiter waiter, int presentPool) {
        if (largestPool == 0) {
            largestPool = ContainerPool.largest();
        }
        int pool = Math.min(largestPool, presentPool);
        int most = Math.min(setting, pool - pool / 4);
        Deque<Waiter> own = byKey.computeIfAbsent(key, absent -> new ArrayDeque<>());
        own.add(waiter);
        if (++count <= most && own.size() <= most - most / 4) {
            return null;
        }
        var largest = Collections.max(
                byKey.entrySet(),
                Comparator.comparingInt(entry -> entry.getValue().size()));
        Object loser = largest.getValue().size() > own.size() ? largest.getKey() : key;
        Waiter last = (loser.equals(key) ? own : largest.getValue())
                .stream()
                        .reduce((earlier, later) -> Waiter.ORDER.compare(earlier, later) > 0 ? earlier : later)
                        .orElseThrow();
        leave(loser, last);
        return last;
    }

    synchronized void leave(Object key, Waiter waiter) {
        Deque<Waiter> waiters = byKey.get(key);
        if (waiters != null && waiters.remove(waiter)) {
            count--;
            if (waiters.isEmpty()) {
                byKey.remove(key);
            }
        }
    }
}
