package dev.headgate.internal.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The counters of one rule.
 *
 * <p>A cache library would pick its victims by how often they are read, and make every request pay for knowing that.
 * Here the victims are those of a sample that have the least usage to lose. If the {@link Depot} has no room for it,
 * one that would still gain much from a fresh start is pinned instead, and once no more can be, a spent or banned one goes to {@link SpentKeys}.
 */
public final class KeyTable {
    private static final int CANDIDATES_PER_VICTIM = 8;

    /** Tables are swept in the order of their making, so that a simulation repeats exactly. */
    final int order;

    private final KeyTables tables;
    private final Window window;
    private final Depot depot;
    private final ConcurrentHashMap<Object, Counter> counters = new ConcurrentHashMap<>();
    private final AtomicLong pinned = new AtomicLong();
    private final SpentKeys spentKeys;
    private final Pauses pauses = new Pauses(this);
    private final Map<String, Integer> planNumbers = new HashMap<>();

    /** Goes round the table in search of victims. Guarded by the eviction lock of {@link KeyTables}. */
    private Iterator<Counter> hand = Collections.emptyIterator();

    private volatile boolean listed;
    private volatile Consumer<Object> resetListener = key -> {};

    KeyTable(KeyTables tables, Window window, Depot depot, SpentKeys spentKeys, int order) {
        this.order = order;
        this.tables = tables;
        this.window = window;
        this.depot = depot;
        this.spentKeys = spentKeys;
    }

    public Window window() {
        return window;
    }

    public Pauses pauses() {
        return pauses;
    }

    /** Returns what stands for a plan in these counters, whatever version their rule has; 0 if no number is left. */
    public synchronized int planNumber(String plan) {
        if (planNumbers.size() < Counter.MOST_PLANS) {
            planNumbers.putIfAbsent(plan, planNumbers.size() + 1);
        }
        return planNumbers.getOrDefault(plan, 0);
    }

    /** From now on, a key that was evicted while it was spent is free again under a higher limit. */
    public void expectUpgrades() {
        spentKeys.keepLimits();
        window.spentKeys = spentKeys;
    }

    /** Returns the key's counter, creating it if need be. Hold no counter's lock: this may evict. */
    public Counter counter(Object key) {
        Counter known = find(key);
        return known != null ? known : create(key);
    }

    /** Returns the key's counter, if it has one. */
    public @Nullable Counter find(Object key) {
        return counters.get(key);
    }

    /** Returns the counters, as they are while the stream is read. */
    public Stream<Counter> counters() {
        return counters.values().stream();
    }

    /** Like {@link #counter}, for a key that was just found to have none. */
    public Counter create(Object key) {
        // Room first, or the new counter would be the likeliest victim.
        tables.makeRoom();
        return add(key);
    }

    /** Returns the counter that takes the place of a retired one. Hold no counter's lock. */
    public Counter successor(Counter retired) {
        remove(retired);
        // No room is made: the victim could be the request's other new counter, which would in turn evict this one.
        return add(retired.key());
    }

    private Counter add(Object key) {
        Counter counter = counters.computeIfAbsent(key, this::newCounter);
        if (!listed) {
            list(true);
        }
        return counter;
    }

    /** Only a table with counters is listed, so one whose rule is gone is let go of once it has been swept empty. */
    synchronized void list(boolean wanted) {
        listed = wanted; // before the look below, so that a counter which it misses lists the table again
        listed = wanted || !counters.isEmpty();
        tables.list(this, listed);
    }

    /** Whether it knows nothing of any key. */
    public boolean isEmpty() {
        return counters.isEmpty() && spentKeys.size() == 0 && depot.isEmpty();
    }

    /** Runs under the map's lock on the key, and so after the key's last counter has left its mark in spentKeys. */
    private Counter newCounter(Object key) {
        return newCounter(key, tables.added());
    }

    /** Returns a counter for a key that has none, to be read and not kept. */
    public Counter untracked(Object key) {
        return newCounter(key, 0);
    }

    private Counter newCounter(Object key, int serial) {
        Counter fresh = window.newCounter(key, serial);
        depot.restore(fresh, serial != 0);
        spentKeys.applyTo(fresh);
        pauses.applyTo(fresh);
        return fresh;
    }

    /**
     * Locks a key out without giving it a counter, to the next whole second. If it has a counter after all, that is
     * locked out instead. Hold no counter's lock.
     */
    public void block(Object key, long untilNanos) {
        Counter counter = lockOrElse(key, () -> spentKeys.block(key, untilNanos, tables.now()));
        if (counter != null) {
            counter.block(untilNanos);
            counter.unlock();
        }
    }

    /** Has this listener, in place of any earlier one, hear of each key that is reset. */
    public void onReset(Consumer<Object> listener) {
        resetListener = listener;
    }

    /** Forgets a key's usage and lock-out, and returns the emptied counter, if it had one. */
    public @Nullable Counter reset(Object key) {
        Counter counter = lockOrElse(key, () -> forget(key));
        if (counter != null) {
            forget(key); // before the counter retires, or its successor could inherit the block
            counter.clear();
            counter.unset(Counter.BLOCKED);
            retire(counter); // so that a late refund cannot reach the key's next counter
            counter.unlock();
            remove(counter);
        }
        resetListener.accept(key);
        return counter;
    }

    /**
     * Follows a refund to a counter that has been evicted. That has reached the ledger of a window with periods, but
     * not the key's next counter, which therefore makes way for one that is read afresh. Hold no counter's lock.
     */
    public void refundedLate(Object key) {
        Counter stale = window.hasPeriods() && depot instanceof Ledger ? lockOrElse(key, () -> {}) : null;
        if (stale != null) {
            boolean gone = putAway(stale, tables.now());
            if (gone) {
                retire(stale);
            }
            stale.unlock();
            if (gone) {
                remove(stale);
                depot.evicted(stale);
            }
        }
    }

    private void forget(Object key) {
        spentKeys.remove(key);
        depot.forget(key);
    }

    /** Returns the key's live counter, locked. If it has none, runs {@code ifAbsent} while none can be created. */
    @Nullable
    Counter lockOrElse(Object key, Runnable ifAbsent) {
        while (true) {
            Counter counter = counters.compute(key, (same, known) -> {
                if (known == null) {
                    ifAbsent.run();
                }
                return known;
            });
            if (counter == null) {
                return null;
            }
            counter.lock();
            if (!counter.is(Counter.RETIRED)) {
                return counter;
            }
            counter.unlock();
            remove(counter);
        }
    }

    Iterator<Counter> beginSweep() {
        return counters.values().iterator();
    }

    boolean removeIfIdle(Counter counter, long now) {
        counter.lock();
        boolean idle = counter.idle(now);
        if (idle) {
            retire(counter);
        }
        counter.unlock();
        if (idle) {
            remove(counter);
        }
        return idle;
    }

    /** Returns how many counters an eviction could take. */
    long exposed() {
        return counters.mappingCount() - pinned.get();
    }

    /** Removes or pins about {@code count} counters of a sample: the idle ones, then those with the least usage. */
    void evict(int count, long now) {
        List<Counter> candidates = nextExposed((int) Math.min(exposed(), (long) count * CANDIDATES_PER_VICTIM));
        int sampled = candidates.size();
        candidates.removeIf(counter -> removeIfIdle(counter, now));
        int wanted = Math.min(candidates.size(), count - (sampled - candidates.size()));
        // Usage is read once, since it may change during the sort.
        long[] ranking = new long[candidates.size()];
        Arrays.setAll(ranking, i -> (long) candidates.get(i).used() << Integer.SIZE | i);
        Arrays.sort(ranking);
        for (int i = 0; i < wanted; i++) {
            evict(candidates.get((int) ranking[i]), now);
        }
    }

    private void evict(Counter victim, long now) {
        victim.lock();
        try {
            if (!victim.is(Counter.RETIRED) && !victim.idle(now) && !putAway(victim, now)) {
                if (victim.is(Counter.PINNED) || pin(victim, now)) {
                    return;
                }
                tables.evicted();
            }
            retire(victim);
        } finally {
            victim.unlock();
        }
        remove(victim);
        depot.evicted(victim);
    }

    /** A depot keeps usage and nothing else: no ban, no queue, and no call whose end is still to come. */
    private boolean putAway(Counter victim, long now) {
        return victim.blockedNanos(now) == 0
                && !victim.is(Counter.PINNED | Counter.QUEUED | Counter.CALLS)
                && depot.takes(victim, tables.size() - counters.mappingCount());
    }

    private List<Counter> nextExposed(int count) {
        List<Counter> found = new ArrayList<>();
        for (int laps = 0; found.size() < count && laps < 2; ) {
            if (hand.hasNext()) {
                Counter counter = hand.next();
                if (!counter.is(Counter.PINNED)) {
                    found.add(counter);
                }
            } else {
                hand = counters.values().iterator();
                laps++;
            }
        }
        return found;
    }

    /** Returns whether the counter lives on. If not, its key stays blocked if it is spent or banned. */
    private boolean pin(Counter counter, long now) {
        long blocked = counter.blockedNanos(now);
        long spent = counter.limit() - counter.used() < window.usualCost() ? counter.nanosUntilAtMost(0, now) : 0;
        boolean shut = blocked > 0 || spent > 0;
        boolean vital = counter.is(Counter.QUEUED) || window.inFlight(counter) > 0;
        boolean valuable = shut || counter.used() > counter.limit() / 2;
        if ((vital || valuable) && tables.tryPin(vital)) {
            counter.set(Counter.PINNED);
            pinned.incrementAndGet();
            return true;
        }
        if (shut) {
            spentKeys.replace(counter, blocked, spent, now);
        }
        return false;
    }

    /** Needs the counter's lock. */
    private void retire(Counter counter) {
        counter.set(Counter.RETIRED);
        if (counter.is(Counter.PINNED)) {
            counter.unset(Counter.PINNED);
            pinned.decrementAndGet();
            tables.unpin();
        }
    }

    private void remove(Counter retired) {
        if (counters.remove(retired.key(), retired)) {
            tables.removed();
        }
    }
}
