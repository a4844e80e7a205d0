package dev.headgate.internal.capacity;

/**
 * Closes to a few probes when nearly all calls fail or none ends, and reopens at the first success. Failures close it
 * only if the successes have dried up as well, so a client that provokes a flood of errors shuts nobody else out.
 */
final class Breaker {
    private static final int FEWEST_CALLS = 20;
    private static final double NEARLY_ALL = 0.9;

    /** A tally lasts for the time in which so many calls usually succeed. */
    private static final double USUAL_SUCCESSES = 24;

    private static final double DRIED_UP = 0.15;
    private static final double FIRST_PROBE_GAP = 0.005;
    private static final double PROBE_GAP = 0.25;
    private static final int PROBES_IN_FLIGHT = 3;

    /** Silence is a hang only when it is longer than a collector's pause, and than an endpoint 100 times as slow. */
    private static final double SHORTEST_HANG = 2;

    private static final double HANG_LATENCIES = 200;

    private final Usual usual;

    private double closedFrom = Double.POSITIVE_INFINITY;
    private boolean failing;
    private double probeAt;
    private double failureLatency;
    private long unanswered;

    private double tallyStart = Double.NaN;
    private long calls;
    private long successes;

    /** The usual time from one success to the next. */
    private double successGap;

    Breaker(Usual usual) {
        this.usual = usual;
    }

    boolean isClosed(double now) {
        return now >= closedFrom;
    }

    boolean wantsProbe(double now) {
        return now >= probeAt;
    }

    void admitted(double now) {
        unanswered++;
        if (isClosed(now)) {
            // Probes thin out as the trouble lasts, so that a blip is over soon.
            double gap = Math.clamp(now - closedFrom, FIRST_PROBE_GAP, PROBE_GAP);
            probeAt = now + Math.max(gap, (failing ? failureLatency : now - closedFrom) / PROBES_IN_FLIGHT);
        } else if (isManyUnanswered()) {
            closedFrom = Math.min(closedFrom, now + Math.max(SHORTEST_HANG, HANG_LATENCIES * usual.latency));
        }
    }

    void released() {
        unanswered = Math.max(0, unanswered - 1);
        if (!failing && !isManyUnanswered()) {
            closedFrom = Double.POSITIVE_INFINITY;
        }
    }

    private boolean isManyUnanswered() {
        return unanswered > 2 * (FEWEST_CALLS + usual.peak) && usual.latency > 0;
    }

    void ended(double latency, boolean failed, double now) {
        if (failing && (failed || now - latency < closedFrom)) {
            failureLatency = failed ? latency : failureLatency;
            return;
        }
        if (failing || Double.isNaN(tallyStart)) {
            failing = false;
            beginTally(now);
        }
        unanswered = 0;
        closedFrom = Double.POSITIVE_INFINITY;
        successes += failed ? 0 : 1;
        double seconds = now - tallyStart;
        if (++calls < FEWEST_CALLS
                || seconds < 2 * usual.latency // failures are often quicker than successes
                || (seconds < USUAL_SUCCESSES * successGap && successes < USUAL_SUCCESSES)) {
            return;
        }
        double expected = successGap == 0 ? USUAL_SUCCESSES : seconds / successGap;
        if (successes <= (1 - NEARLY_ALL) * calls && successes < DRIED_UP * expected) {
            failing = true;
            closedFrom = now;
            failureLatency = latency;
            probeAt = now;
        } else {
            // While most calls fail, what is usual changes only over minutes.
            double weight = successGap == 0 ? 1 : Math.min(0.125, 2 * successes > calls ? 1 : seconds / 300);
            successGap += (seconds / successes - successGap) * weight;
            beginTally(now);
        }
    }

    private void beginTally(double now) {
        tallyStart = now;
        calls = 0;
        successes = 0;
    }
}
