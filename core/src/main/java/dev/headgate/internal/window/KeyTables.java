package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps the keys of all rules within one bound. A sweep drops idle keys; if that is not enough the largest table
 * gives way. It has a {@link Depot} of its own, so a flood of keys under one rule costs another no usage.
 */
public final class KeyTables {
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long CROWDED_SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A sweep shares its thread with top-ups, so it works in short steps with pauses between them. */
    private static final int STEP_KEYS = 1_000;

    private static final int STEP_SHARDS = 100;
    private static final long STEP_PAUSE_NANOS = 1_000_000;

    /** Finding the largest table is not free, and victims are better chosen together, so this many go at a time. */
    private static final int SPARE_KEYS = 64;

    private final Clock clock;
    private final long maxKeys;
    private final SpentMemory spent;
    private final Set<KeyTable> tables = new ConcurrentSkipListSet<>(Comparator.comparingInt(table -> table.order));
    private final AtomicLong size = new AtomicLong();
    private final AtomicLong pinned = new AtomicLong();
    private final AtomicInteger serials = new AtomicInteger();
    private final AtomicInteger created = new AtomicInteger();
    private final ReentrantLock evicting = new ReentrantLock();
    private final LongAdder evictions = new LongAdder();

    private volatile boolean closed;

    /** Starts sweeping. */
    public KeyTables(Clock clock, long maxKeys) {
        this.clock = clock;
        this.maxKeys = maxKeys;
        this.spent = new SpentMemory(maxKeys);
        clock.schedule(SWEEP_NANOS, this::sweep);
    }

    /** Adds a table that keeps nothing of the keys that it evicts. */
    public KeyTable create(Window window) {
        return create(window, Depot.NONE);
    }

    public KeyTable create(Window window, Depot depot) {
        return new KeyTable(this, window, depot, new SpentKeys(spent), created.incrementAndGet());
    }

    void list(KeyTable table, boolean listed) {
        if (listed) {
            tables.add(table);
        } else {
            tables.remove(table);
        }
    }

    /** Returns how many keys have a counter. */
    public long size() {
        return size.get();
    }

    /** Returns how many keys were dropped for lack of room while they still had usage. */
    public long evictions() {
        return evictions.sum();
    }

    /** Returns how many spent or banned keys were forgotten before their time, for lack of room. */
    public long forgottenKeys() {
        return spent.forgotten();
    }

    /** Stops sweeping. */
    public void close() {
        closed = true;
    }

    long now() {
        return clock.nanos();
    }

    /** Counts a new counter, and returns its serial. */
    int added() {
        size.incrementAndGet();
        int serial = serials.incrementAndGet();
        return serial != 0 ? serial : serials.incrementAndGet();
    }

    /** Callers wait for an eviction under way, which looks at a thousand keys at most; otherwise they could outrun it. */
    void makeRoom() {
        if (size.get() < maxKeys) {
            return;
        }
        evicting.lock();
        try {
            if (size.get() >= maxKeys) {
                shrinkLargest();
            }
        } finally {
            evicting.unlock();
        }
    }

    private void shrinkLargest() {
        KeyTable largest =
                tables.stream().max(Comparator.comparingLong(KeyTable::exposed)).orElse(null);
        long now = now();
        int batch = (int) Math.min(SPARE_KEYS, 1 + maxKeys / SPARE_KEYS);
        // Pinning frees nothing. Rather than pin all that there is room for on one caller's time, let the bound slip
        // for a moment.
        for (int left = 2 * SPARE_KEYS; largest != null && left > 0 && size.get() >= maxKeys; left -= batch) {
            largest.evict(batch, now);
        }
    }

    /** A quarter of all keys may be pinned against eviction, and another quarter that requests in flight rely on. */
    boolean tryPin(boolean vital) {
        if (pinned.incrementAndGet() <= maxKeys / (vital ? 2 : 4)) {
            return true;
        }
        unpin();
        return false;
    }

    void unpin() {
        pinned.decrementAndGet();
    }

    void removed() {
        size.decrementAndGet();
    }

    void evicted() {
        evictions.increment();
    }

    private void sweep() {
        sweepSpent(spent.shards());
    }

    private void sweepSpent(Iterator<Integer> shards) {
        long now = clock.nanos();
        for (int i = 0; i < STEP_SHARDS && shards.hasNext(); i++) {
            spent.dropLapsed(shards.next(), now);
        }
        if (shards.hasNext()) {
            clock.schedule(STEP_PAUSE_NANOS, () -> sweepSpent(shards));
        } else {
            sweepNext(tables.iterator());
        }
    }

    private void sweepNext(Iterator<KeyTable> rest) {
        while (rest.hasNext()) {
            KeyTable table = rest.next();
            Iterator<Counter> counters = table.beginSweep();
            if (counters.hasNext()) {
                clock.schedule(0, () -> sweepStep(rest, table, counters));
                return;
            }
            table.list(false);
        }

        if (!closed) {
            clock.schedule(size.get() > maxKeys / 4 * 3 ? CROWDED_SWEEP_NANOS : SWEEP_NANOS, this::sweep);
        }
    }

    private void sweepStep(Iterator<KeyTable> rest, KeyTable table, Iterator<Counter> counters) {
        long now = clock.nanos();
        for (int i = 0; i < STEP_KEYS && counters.hasNext(); i++) {
            table.removeIfIdle(counters.next(), now);
        }
        if (counters.hasNext()) {
            clock.schedule(STEP_PAUSE_NANOS, () -> sweepStep(rest, table, counters));
        } else {
            sweepNext(rest);
        }
    }
}
