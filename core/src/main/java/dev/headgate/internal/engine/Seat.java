package dev.headgate.internal.engine;

import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.Census.Row;
import dev.headgate.internal.window.Counter;
import java.util.List;

/**
 * One key's {@link Division} in a fleet. While the fleet asks for more than the limit, the node holds its due as its
 * share, and divides that. Where dues would be only a few requests, or heavy bursts would overrun them, or the rule is exact, it paces its heavy flows
 * instead, and shares move by need.
 */
final class Seat {
    private static final int NO_DUE = -1;
    private static final int SHORT_FOR_SPANS = 3;
    private static final int THINNEST_DUE = 4;

    /** The part of their due at which heavy flows are paced, which leaves room for chance. */
    private static final double PACE = 0.95;

    final Census census;

    private List<Row> others = List.of();
    private long heardUntil = Long.MIN_VALUE;
    private long shortUntil = Long.MIN_VALUE;
    private double margin;
    private int due = NO_DUE;

    Seat(Census census) {
        this.census = census;
    }

    /** Whether the fleet is known to ask for more than the limit. */
    boolean isShort(Counter counter, long now) {
        return now < shortUntil && now < heardUntil && census.isHeld(counter);
    }

    boolean holdsDue() {
        return due != NO_DUE;
    }

    List<Row> others(long now) {
        return now < shortUntil && now < heardUntil ? others : List.of();
    }

    double margin(long now) {
        return now < shortUntil && now < heardUntil ? margin : 0;
    }

    /** Whether the key is busy enough for the nodes to tell each other of it. Lets go of a due that no longer holds. */
    boolean matters(Counter counter, double recent, long now) {
        if (holdsDue() && !isShort(counter, now)) {
            release(counter);
        }
        return census.isHeld(counter) && (holdsDue() || (recent > 0 && census.isBusy(counter, recent, now)));
    }

    void release(Counter counter) {
        if (holdsDue()) {
            due = NO_DUE;
            census.release(counter.key());
        }
    }

    Row row(Allotment allotment, double recent, double lastsNanos) {
        margin = allotment.margin(census.outwaits(lastsNanos));
        return new Row(recent, margin, allotment.wants());
    }

    void hear(List<Row> rows, double recent, int limit, long spanNanos, long now) {
        others = rows;
        heardUntil = now + census.lifetimeNanos();
        double asked = recent + rows.stream().mapToDouble(Row::recent).sum();
        if (asked > limit) {
            shortUntil = now + SHORT_FOR_SPANS * spanNanos;
        }
    }

    void hold(Counter counter, Allotment allotment, int cost, long now) {
        boolean thin = counter.limit() < (long) THINNEST_DUE * cost * (others.size() + 1)
                || 2 * allotment.heavyBurst > allotment.due()
                || census.isExact();
        double wanted = allotment.due() + margin;
        if (thin || !isShort(counter, now)) {
            release(counter);
            return;
        }
        if (!holdsDue() || Math.abs(wanted - due) > Math.max(0.75, wanted / 50)) {
            // Room that moves between nodes is lost for a while, so it does not follow every change.
            due = (int) Math.min(counter.limit(), Math.round(wanted));
        }
        census.hold(counter, due, now);
    }

    /** Returns how much the node may use. */
    int room(Counter counter, boolean light, long now) {
        return census.room(counter, light ? counter.limit() : due, now);
    }

    /** Whether a heavy flow has used up what it has earned, on a node that holds no due. */
    boolean paces(Flow flow, boolean light, double level, double lastsNanos, long now) {
        if (holdsDue() || light) {
            return false;
        }
        // It may save up for a burst of twice its tenant's part, since bursts come to this node at uneven times.
        double most =
                Math.max(flow.arrivals.lastCost(), Math.max(flow.part / 2, Math.min(2 * level, flow.arrivals.burst())));
        flow.credit = Math.min(most, flow.credit + PACE * flow.part * (now - flow.creditedAt) / lastsNanos);
        flow.creditedAt = now;
        return flow.credit <= 0 || flow.part == 0;
    }
}
