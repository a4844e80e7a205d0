package dev.headgate.window;

import dev.headgate.time.Clock;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/**
 * Keeps the keys of all rules within one bound. A sweep drops idle keys; if that is not enough the largest table
 * gives way, so a flood of keys under one rule does not push out those of another.
 */
public final class KeyTables {
    private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long CROWDED_SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A sweep shares its thread with top-ups, so it works in short steps with pauses between them. */
    private static final int STEP_KEYS = 1_000;

    private static final long STEP_PAUSE_NANOS = 1_000_000;

    /** Finding the largest table is not free, so it gives up room for this many keys at a time. */
    private static final int SPARE_KEYS = 64;

    private final Clock clock;
    private final long maxKeys;
    private final Queue<KeyTable> tables = new ConcurrentLinkedQueue<>();
    private final AtomicLong size = new AtomicLong();
    private final AtomicLong sheltered = new AtomicLong();
    private final AtomicInteger serials = new AtomicInteger();
    private final AtomicBoolean shrinking = new AtomicBoolean();
    private final LongAdder evictions = new LongAdder();
    private volatile boolean squeezed;
    private volatile boolean closed;

    /** Starts sweeping. */
    public KeyTables(Clock clock, long maxKeys) {
        this.clock = clock;
        this.maxKeys = maxKeys;
        clock.schedule(SWEEP_NANOS, this::sweep);
    }

    /** Adds a table. */
    public KeyTable create(Window window) {
        KeyTable table = new KeyTable(this, window, maxKeys);
        tables.add(table);
        return table;
    }

    /** Returns how many keys have a counter. */
    public long size() {
        return size.get();
    }

    /** Returns how many keys were dropped for lack of room while they still had usage. */
    public long evictions() {
        return evictions.sum();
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
        return serials.incrementAndGet();
    }

    boolean roomy() {
        return size.get() < maxKeys / 2;
    }

    void makeRoom() {
        if (size.get() > maxKeys && shrinking.compareAndSet(false, true)) {
            try {
                shrinkLargest();
            } finally {
                shrinking.set(false);
            }
        }
    }

    private void shrinkLargest() {
        KeyTable largest = Collections.max(tables, Comparator.comparingLong(KeyTable::cached));
        long spare = Math.min(SPARE_KEYS, maxKeys / SPARE_KEYS);
        largest.bound(Math.max(1, largest.cached() - Math.max(0, size.get() - maxKeys) - spare));
        squeezed = true;
    }

    /** A quarter of all keys may be sheltered from eviction, and another quarter that requests in flight or a reset rely on. */
    boolean enterShelter(boolean vital) {
        if (sheltered.incrementAndGet() <= maxKeys / (vital ? 2 : 4)) {
            return true;
        }
        leaveShelter();
        return false;
    }

    void leaveShelter() {
        sheltered.decrementAndGet();
    }

    void removed(boolean inUse) {
        size.decrementAndGet();
        if (inUse) {
            evictions.increment();
        }
    }

    private void sweep() {
        sweepNext(tables.iterator());
    }

    private void sweepNext(Iterator<KeyTable> rest) {
        while (rest.hasNext()) {
            KeyTable table = rest.next();
            if (table.beginSweep(clock.nanos())) {
                clock.schedule(0, () -> sweepStep(rest, table, table.counters().iterator()));
                return;
            }
        }
        if (squeezed) {
            squeezed = false;
            tables.forEach(table -> table.bound(maxKeys));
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
