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

    /** When a request of it was last judged, which is before that counts as an arrival. */
    long seenAt;

    /** For how long its permits are held; 0 until one has been released. */
    double holdNanos;

    /** What it would use if it could, in the units of the limit. */
    double demand;

    /** How much it may use on this node before it must give way to others of its class. */
    double part = Double.MAX_VALUE;

    /** Whether it asks for less than its part, and so should be served in full. */
    volatile boolean light = true;

    /** How many permits of an adaptive limit it may hold just after a pause of the process. */
    double pileUp;

    /** Where a node holds no due: what it has earned and not used, as of {@link #creditedAt}. */
    double credit;

    long creditedAt;

    /** Its place in a queue's round robin: the lowest goes first. Read without the lock. */
    volatile long turn;

    Flow(Id id, Counter usage, long tick, long now) {
        this.id = id;
        this.arrivals = new Arrivals(tick);
        this.usage = usage;
        this.firstAt = now;
        this.lastAt = now;
        this.creditedAt = now;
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

    /** Returns what a flow that is less than a span old would ask for in one, if it has shown a pace and keeps it; else 0. */
    double earlyPace(long spanNanos, long now) {
        long lived = lastAt - firstAt;
        if (!arrivals.isYoung() || lived < spanNanos / Arrivals.TICKS) {
            return 0;
        }
        double pace = (arrivals.recent() - arrivals.lastCost()) * spanNanos / lived;
        boolean stopped = pace * (now - lastAt) > 4 * arrivals.burst() * spanNanos;
        return stopped ? 0 : Math.min(pace, arrivals.recent() * spanNanos / (now - firstAt) * 2);
    }

    /** Whether its requests come one by one, and it has been there for long enough to tell their pace. */
    boolean isSteady(long spanNanos, long now) {
        return !arrivals.isBursty() && (!arrivals.isYoung() || earlyPace(spanNanos, now) > 0);
    }
}
