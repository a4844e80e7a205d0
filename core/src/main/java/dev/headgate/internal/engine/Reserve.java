package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.Arrivals.TICKS;

import dev.headgate.internal.window.Counter;

/**
 * The room that must stay free for the flows that go before a request.
 *
 * <p>Under a rate, it is what they may send by each later time in the window, less the usage that expires by then. So
 * room that they have not used is released as the window passes, and little stands idle. A fixed reserve would not do:
 * ten random arrivals a window need eighteen places to lose only one in a hundred.
 */
final class Reserve {
    private static final double DEVIATIONS = 2.2;

    /** The chance of finding no permit that is aimed at, as its logarithm. */
    private static final double LOG_OF_LOSS = Math.log(0.002);

    private double demand;
    private double variance;
    private double burst;
    private double least;

    /** By the ticks from now: how much more can come without a span that is busier than any of late. */
    private final double[] belowPeak = new double[TICKS];

    private boolean bursty;

    void add(Flow flow, boolean peaksApply) {
        Arrivals arrivals = flow.arrivals;
        demand += flow.demand;
        variance += flow.demand * arrivals.burst();
        // A burst that has not come again fades with its mean.
        burst = Math.max(burst, Math.min(arrivals.burst(), Math.max(arrivals.lastCost(), TICKS * arrivals.mean())));
        bursty |= peaksApply && arrivals.isBursty();
        double most = 1.5 * arrivals.peak() - 0.5 * arrivals.mean();
        double counted = arrivals.recent();
        for (int ticks = 0; ticks < TICKS; ticks++) {
            belowPeak[ticks] += Math.max(0, most - counted);
            counted = peaksApply ? arrivals.within(TICKS - 1 - ticks) : 0;
        }
    }

    /** Adds demand that is sure to come evenly. */
    void addSteady(double amount) {
        demand += amount;
    }

    /** Keeps this much for flows that have not been seen yet. */
    void atLeast(double amount) {
        least = Math.max(least, amount);
    }

    Reserve copy() {
        Reserve copy = new Reserve();
        copy.demand = demand;
        copy.variance = variance;
        copy.burst = burst;
        copy.least = least;
        copy.bursty = bursty;
        System.arraycopy(belowPeak, 0, copy.belowPeak, 0, TICKS);
        return copy;
    }

    /**
     * Returns whether the reserve is left, if the counter may hold {@code most}.
     *
     * @param graceNanos for how long the flows that go before can wait for room
     */
    boolean isLeft(Counter counter, double most, long graceNanos, long now) {
        for (int ticks = 0; ticks < TICKS; ticks++) {
            long ahead = counter.spanNanos() / TICKS * ticks + graceNanos;
            int used = counter.usedAfter(ahead, now);
            if (used == 0) {
                break;
            }
            if (used + Math.round(needed(ticks)) > most) {
                return false;
            }
        }
        return true;
    }

    private double needed(int ticks) {
        double part = (double) ticks / TICKS;
        double expected = atOnce() + demand * part + DEVIATIONS * Math.sqrt(variance * part);
        return Math.max(least, bursty ? Math.min(expected, belowPeak[ticks]) : expected);
    }

    private double atOnce() {
        return variance == 0 ? burst : Math.min(burst, variance / demand);
    }

    /** Returns the permits to keep free. Each one more is needed only if another arrival comes before a release. */
    long permits(int limit) {
        double byLoad = atOnce() + 3 * Math.sqrt(variance);
        double cost = Math.max(1, bursty ? 1 : atOnce());
        double byRace = demand < limit ? atOnce() + cost * (LOG_OF_LOSS / Math.log(demand / limit) - 0.5) : byLoad;
        double most = Math.max(limit / 2, 2 * demand);
        return Math.round(Math.max(least, Math.min(most, Math.max(atOnce(), Math.min(byLoad, byRace)))));
    }
}
