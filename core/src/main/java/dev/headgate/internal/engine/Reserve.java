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
    // The margin for chance, in standard deviations. Of many arrivals, those beyond the same margin are a smaller part.
    private static final double MOST_DEVIATIONS = 2.6;
    private static final double LEAST_DEVIATIONS = 1.7;
    private static final double FEW_ARRIVALS = 12;

    /** The chance of finding no permit that is aimed at, as its logarithm. */
    private static final double LOG_OF_LOSS = Math.log(0.003);

    /** What is known of the flows' bursts. */
    enum Bursts {
        /** They can wait for room, so none is kept for them. */
        WAIT,
        /** They may come at any time. */
        ANY_TIME,
        /** The same, but hardly more in a window than in the busiest of late, which tells when a regular one is due. */
        UP_TO_PEAK
    }

    private final Bursts bursts;
    private double demand;
    private double variance;
    private double burst;
    private double least;
    private double caution = 1;
    private int cost = 1;
    private boolean bursty;

    /** By the tick from now: how much more can come by its end, without a window that is busier than any of late. */
    private final double[] belowPeak = new double[TICKS];

    Reserve(Bursts bursts) {
        this.bursts = bursts;
    }

    void add(Flow flow) {
        Arrivals arrivals = flow.arrivals;
        double atOnce = bursts == Bursts.WAIT ? arrivals.lastCost() : arrivals.burst();
        demand += flow.demand;
        variance += flow.demand * atOnce;
        cost = Math.max(cost, arrivals.lastCost());
        // A burst that has not come again fades with its mean.
        burst = Math.max(burst, Math.min(atOnce, Math.max(arrivals.lastCost(), TICKS * arrivals.mean())));
        if (bursts == Bursts.UP_TO_PEAK) {
            bursty |= arrivals.isBursty();
            double most = 2 * arrivals.peak() - arrivals.mean();
            double counted = arrivals.recent();
            for (int ticks = 0; ticks < TICKS; ticks++) {
                counted -= arrivals.ago(TICKS - 1 - ticks);
                belowPeak[ticks] += Math.max(0, most - counted);
            }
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

    /** Returns a copy that keeps this multiple of the margin for chance. */
    Reserve copy(double part) {
        Reserve copy = new Reserve(bursts);
        copy.caution = part;
        copy.demand = demand;
        copy.variance = variance;
        copy.burst = burst;
        copy.least = least;
        copy.cost = cost;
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
        // Tokens that stay in a bucket are not lost, so it can afford to be careful.
        double care = caution * (counter.window().refills() && bursts != Bursts.WAIT ? 2 : 1);
        double many = variance == 0 ? 1 : Math.max(1, demand * demand / variance / FEW_ARRIVALS);
        double deviations = Math.max(LEAST_DEVIATIONS, MOST_DEVIATIONS - 0.7 * Math.log(many));
        if (bursts == Bursts.WAIT) {
            // It only spares them a wait, which is not worth much idle room.
            deviations *= Math.pow(Math.max(0, 1 - demand / Math.max(1, most)), 3);
        }
        for (int ticks = 0; ticks < TICKS; ticks++) {
            int used = counter.usedAfter(counter.spanNanos() / TICKS * ticks + graceNanos, now);
            if (used == 0) {
                break;
            }
            if (used + Math.round(neededBy(ticks, deviations, care)) > most) {
                return false;
            }
        }
        return true;
    }

    /** Usage may expire as late as the end of a tick. */
    private double neededBy(int tick, double deviations, double care) {
        double chance = atOnce() + deviations * Math.sqrt(variance * (tick + 1) / TICKS);
        double expected = demand * (tick + 0.7) / TICKS + Math.max(atOnce(), care * chance);
        return Math.max(least, bursty ? Math.min(expected, belowPeak[tick]) : expected);
    }

    private double atOnce() {
        return variance == 0 ? burst : Math.min(burst, variance / demand);
    }

    /** Returns the permits to keep free. Each one more is needed only if another arrival comes before a release. */
    long permits(int limit) {
        double byLoad = atOnce() + 3 * caution * Math.sqrt(variance);
        double races = demand < limit ? Math.max(0, LOG_OF_LOSS / Math.log(demand / limit) - 0.5) : limit;
        double byRace = atOnce() + Math.sqrt(atOnce() * cost) * races * caution;
        double most =
                bursts == Bursts.WAIT ? Math.max(cost, limit / 20.0) : Math.max(Math.floor(limit / 2.0), 2 * demand);
        return Math.round(Math.max(least, Math.min(most, Math.min(byLoad, byRace))));
    }
}
