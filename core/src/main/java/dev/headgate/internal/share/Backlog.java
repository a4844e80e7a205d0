package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * The counters of one shard that wait for their periodic report. It is an array under a lock, which a key takes once in
 * a period: the collector would have to copy a linked queue node by node, while every request stands still.
 */
final class Backlog {
    private final Queue<Counter> counters = new ArrayDeque<>();
    private int newcomers;

    /** Returns the new size. Needs the counter's lock. */
    synchronized int add(Counter counter) {
        newcomers += counter.is(Counter.REPORTED) ? 0 : 1;
        return putBack(counter);
    }

    synchronized int putBack(Counter counter) {
        counters.add(counter);
        return counters.size();
    }

    synchronized Counter remove() {
        return counters.remove();
    }

    synchronized int size() {
        return counters.size();
    }

    /** Returns how many keys were added since the last round began that the master has never heard of. */
    synchronized int newcomers() {
        return newcomers;
    }

    /** Returns how many counters the round must report. */
    synchronized int beginRound() {
        newcomers = 0;
        return counters.size();
    }
}
