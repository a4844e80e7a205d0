package dev.headgate.internal.share;

import org.jspecify.annotations.Nullable;

/** One request's dealings with one counter, while it waits for a top-up or in a queue. */
public final class Ticket {
    private final int cost;
    private final Runnable wake;
    private volatile long since;
    private volatile long deadline;
    private volatile boolean waits;
    private boolean counted;

    /** With {@code counted}, the key's demand includes the request already. */
    public Ticket(int cost, boolean counted, Runnable wake) {
        this.cost = cost;
        this.counted = counted;
        this.wake = wake;
    }

    /** Returns how many requests may wait for top-ups at once. One takes about as much memory as a busy key. */
    public static long mostOnANode(long maxKeys) {
        return Math.max(10_000, maxKeys);
    }

    /** Sets the span in which the request may wait for a top-up. */
    public void allow(long from, long until) {
        since = from;
        deadline = until;
    }

    public long deadline() {
        return deadline;
    }

    /** Returns whether the request is waiting for a top-up of this counter. */
    public boolean waits() {
        return waits;
    }

    void waits(boolean value) {
        waits = value;
    }

    int cost() {
        return cost;
    }

    long since() {
        return since;
    }

    /** Lets the request try again. Hold no counter's lock. */
    void wake() {
        wake.run();
    }

    /** Returns whether a request is new to its key's demand. One that has never waited has no ticket. */
    static boolean countOnce(@Nullable Ticket ticket) {
        if (ticket == null) {
            return true;
        }
        boolean first = !ticket.counted;
        ticket.counted = true;
        return first;
    }
}
