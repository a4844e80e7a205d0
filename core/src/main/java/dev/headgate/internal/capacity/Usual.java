package dev.headgate.internal.capacity;

/** What the service and its traffic are like while all is well. */
final class Usual {
    /** No call counts for more than this many usual ones, so that a stream's end does not pass for a slow service. */
    static final double CLIP = 8;

    private static final double SLOW = 1.4;
    private static final int FIRST_CALLS = 8;
    private static final int ROUNDS = 8;

    /** A peak is remembered for about so many seconds and so many rounds, whichever is longer. */
    private static final double PEAK_SECONDS = 300;

    private static final double PEAK_ROUNDS = 256;

    double latency;
    double perSecond;
    double inFlight;
    double scatter;

    /** The largest backlog of late that has cleared by itself. */
    double peak;

    /** The share of calls that are {@linkplain #isSlow slow}. */
    double slowShare;

    /** The rate at which the very first calls ended. */
    double firstPerSecond;

    private double firstEnd;
    private int calls;
    private int rounds;
    private boolean settled;

    /** Returns false while it takes the very first calls for its latency. */
    boolean knowsLatency(double sample, double now) {
        if (calls == FIRST_CALLS) {
            return true;
        }
        latency += (sample - latency) / ++calls;
        firstEnd = calls == 1 ? now : firstEnd;
        firstPerSecond = (calls - 1) / (now - firstEnd);
        return false;
    }

    /** Whether it is too early to know the latency: in a cold start, the quickest calls end first. */
    boolean isNew() {
        return !settled;
    }

    boolean isSlow(double sample) {
        return sample > SLOW * latency;
    }

    void settle() {
        settled = true;
    }

    void learn(Round round, int arrivals, int slowCalls) {
        settled |= rounds >= 2 && round.latency() < 1.1 * latency && arrivals < 1.1 * round.calls;
        rounds = Math.min(ROUNDS, rounds + 1);
        latency += (round.latency() - latency) / rounds;
        slowShare += ((double) slowCalls / round.calls - slowShare) / rounds;
        scatter += (round.scatter() - scatter) * Math.max(1.0 / (rounds * rounds), round.weight());
        inFlight += (round.inFlight() - inFlight) / rounds;
        // Gaps are averaged, not rates, or a round within a burst would count for more than the quiet after it.
        double gap = perSecond == 0 ? 0 : 1 / perSecond;
        perSecond = 1 / (gap + (round.seconds() / Math.max(1, arrivals) - gap) / rounds);
        peak *= 1 - Math.min(1 / PEAK_ROUNDS, round.seconds() / PEAK_SECONDS);
    }

    /** The backlog that stands this many times as far above the usual one as the peak does. */
    double backlog(double times) {
        return inFlight + times * Math.max(peak - inFlight, 4);
    }

    /** The calls in flight that no usual latency accounts for: streams, and permits that were never released. */
    double standing() {
        return Math.max(0, inFlight - perSecond * latency);
    }
}
