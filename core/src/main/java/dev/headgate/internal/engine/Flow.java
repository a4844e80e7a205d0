package dev.headgate.internal.engine;

import dev.headgate.annotations.Priority;
import dev.headgate.internal.window.Counter;

/** The requests of one class and one tenant for one key, on this node. Guarded by its {@link Division}. */
final class Flow {
    /** A tenant is kept as a hash, which has a fixed size and gives no secret away. */
    record Id(Priority priority, long tenant) {}

    final Id id;
    final Arrivals arrivals;

    /** What it has been admitted, counted as the rule counts. It is in no table, and its lock is not used. */
    final Counter usage;

    final long firstAt;
    long lastAt;

    /** For how long its permits are held; 0 until one has been released. */
    double holdNanos;

    /** What it would use if it could, in the units of the limit. */
    double demand;

    /** How much it may use on this node before it must give way to others of its class. */
    double part = Double.MAX_VALUE;

    /** Whether it asks for less than its part, and so should be served in full. */
    boolean light = true;

    /** Where nodes hold no fixed shares: when it will have earned what it has been admitted. */
    long earnedAt;

    /** Its place in a queue's round robin: the lowest goes first. Read without the lock. */
    volatile long turn;

    Flow(Id id, Counter usage, long tick, long now) {
        this.id = id;
        this.arrivals = new Arrivals(tick);
        this.usage = usage;
        this.firstAt = now;
        this.lastAt = now;
    }

    @SuppressWarnings("EnumOrdinal") // the classes are declared in their order
    int rank() {
        return id.priority().ordinal();
    }

    int used(long now) {
        usage.advance(now, refillPart());
        return usage.used();
    }

    /** A bucket refills at its part of the rate. */
    void allot(double newPart, int limit) {
        part = newPart;
        usage.limit(limit);
        usage.backedBy(refillPart());
    }

    private int refillPart() {
        return (int) Math.max(1, Math.min(usage.limit(), Math.ceil(part)));
    }

    /** Returns what it needs in order to go on at its present pace for a span, if that is slow and even; else 0. */
    double steadyDemand(long spanNanos, int limit, long now) {
        if (arrivals.isBursty()) {
            return 0;
        }
        if (!arrivals.isYoung()) {
            return demand;
        }
        // A few requests in quick succession say nothing of a pace, and neither do those that have stopped.
        long lived = lastAt - firstAt;
        double pace = (arrivals.recent() - arrivals.lastCost()) * spanNanos / Math.max(1, lived);
        boolean even = lived >= spanNanos / Arrivals.TICKS
                && pace <= limit / 5.0
                && pace * (now - lastAt) < 2.0 * arrivals.lastCost() * spanNanos;
        return even ? pace : 0;
    }
}
