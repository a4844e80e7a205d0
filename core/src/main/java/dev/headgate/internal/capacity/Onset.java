package dev.headgate.internal.capacity;

import org.jspecify.annotations.Nullable;

/**
 * Tells overload from what only looks like it, and refuses nothing to find out. High latency is not enough: a service
 * may have become slower, or be asked for its slow endpoints. Many calls in flight are not enough: they may be a burst,
 * or streams. Overload is a backlog that keeps growing, and makes calls slower, while no more of them get done.
 */
final class Onset {
    private static final int ROUND_CALLS = 16;

    /** How many times a pinned backlog must turn over. */
    private static final int PINNED_TURNS = 3;

    private final Usual usual;
    private final Surge surge;
    private final Round round = new Round();
    private @Nullable Climb climb;

    private boolean begun;
    private int arrivals;
    private int slowCalls;
    private double highest;
    private double roundHighest;
    private double pinnedAt;
    private long pinnedCalls;

    Onset(Usual usual) {
        this.usual = usual;
        this.surge = new Surge(usual);
    }

    /** Returns a search if the service is overloaded. */
    @Nullable
    Search admitted(double inFlight, double now) {
        arrivals++;
        if (inFlight >= roundHighest) {
            roundHighest = inFlight + 1;
            highest = Math.max(highest, roundHighest);
        }
        return surge.admitted(inFlight, now)
                ? new Search(usual, usual.latency, surge.perSecond(), inFlight, now)
                : null;
    }

    /** Returns a search if the service is overloaded. */
    @Nullable
    Search ended(double latency, double inFlight, double now) {
        if (!usual.knowsLatency(latency, now) || !begun) {
            begun = true;
            beginRound(now);
            return null;
        }
        if (inFlight <= usual.inFlight || inFlight <= highest / 2) {
            usual.peak = Math.max(usual.peak, highest);
            highest = inFlight;
        }
        if (surge.ended(latency, inFlight, now)) {
            return new Search(usual, usual.latency, surge.perSecond(), inFlight, now);
        }
        if (climb == null && inFlight > usual.backlog(1)) {
            climb = new Climb(usual, Math.min(round.start, now - usual.latency) - usual.latency, now);
        } else if (climb != null && climb.ended(latency, inFlight, now)) {
            return new Search(usual, climb.latencyBefore, climb.perSecond(), inFlight, now);
        }
        slowCalls += usual.isSlow(latency) ? 1 : 0;
        round.add(Math.min(latency, Usual.CLIP * usual.latency), inFlight, now);
        return round.calls < ROUND_CALLS || round.seconds() < usual.latency ? null : endRound(inFlight, now);
    }

    private @Nullable Search endRound(double inFlight, double now) {
        boolean pinned = climb != null && climb.isPinned(round, roundHighest);
        if (!pinned || Math.abs(round.inFlight() - pinnedAt) > Math.sqrt(pinnedAt) / 4) {
            pinnedAt = round.inFlight();
            pinnedCalls = 0;
        }
        pinnedCalls += round.calls;
        if (climb != null && pinned && pinnedCalls > round.calls + PINNED_TURNS * Math.max(pinnedAt, ROUND_CALLS)) {
            return new Search(usual, climb.latencyBefore, round.perSecond(), inFlight, now);
        }
        if (climb != null && !pinned && climb.isOver(Math.max(usual.latency, round.latency()), now)) {
            climb = null;
        }
        if (!pinned && !surge.isSuspected()) {
            usual.learn(round, arrivals, slowCalls);
        }
        beginRound(now);
        return null;
    }

    private void beginRound(double now) {
        round.begin(now);
        arrivals = 0;
        slowCalls = 0;
        roundHighest = 0;
    }
}
