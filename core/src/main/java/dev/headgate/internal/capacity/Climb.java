package dev.headgate.internal.capacity;

/**
 * Follows a backlog that is higher than usual, round by round. When calls have merely become slower, the more there are
 * in flight the more of them end, until the backlog settles. In a queue, the latency grows with the backlog instead.
 * It looks only at the calls that take most of the time, so that hits of a cache do not hide a queue of misses.
 */
final class Climb {
    /** By how much the backlog must have grown between two rounds for them to be compared. */
    private static final double GROWTH = 1.8;

    private static final int ROUND_CALLS = 12;

    /** The longest round, in latencies. */
    private static final int LONGEST_ROUND = 64;

    private record Mark(
            double backlog, double latency, double calls, double perSecond, double allPerSecond, boolean inLine) {}

    final double latencyBefore;

    private final double start;
    private final double tolerated;

    /** Zero after a cold start. */
    private final double perSecondBefore;

    private final Round round = new Round();
    private int allCalls;
    private int growingRounds;
    private double highest;
    private double highestAt;
    private Mark first = new Mark(0, 0, 0, 0, 0, false);
    private Mark last = first;

    /** Calls from before the start are left out, since a stream's length says nothing about now. */
    Climb(Usual usual, double start, double now) {
        this.start = start;
        latencyBefore = usual.latency;
        tolerated = usual.backlog(2);
        perSecondBefore = usual.isNew() ? 0 : usual.perSecond;
        highestAt = now;
        round.begin(now);
    }

    /** Returns whether the service is overloaded. */
    boolean ended(double latency, double inFlight, double now) {
        if (inFlight > 1.05 * highest) {
            highest = inFlight;
            highestAt = now;
        }
        allCalls++;
        if (now - latency < start || latency < last.latency / 4) {
            return false;
        }
        round.add(latency, inFlight, now);
        // Rounds lengthen, so that each can show as much growth as the last.
        double length = Math.min((round.start - start) / 4, LONGEST_ROUND * round.heavyLatency());
        boolean inLine = round.fastest > round.heavyLatency() / 2;
        if (round.heavyCalls() < (inLine ? ROUND_CALLS / 2.0 : ROUND_CALLS)
                || round.seconds() < Math.max(round.heavyLatency() / 4, length)) {
            return false;
        }
        Mark next = new Mark(
                round.inFlight(),
                round.heavyLatency(),
                round.heavyCalls(),
                round.heavyCalls() / round.seconds(),
                allCalls / round.seconds(),
                inLine);
        growingRounds = inFlight > round.inFlight() + Math.sqrt(round.calls) / 2 ? growingRounds + 1 : 0;
        round.begin(now);
        allCalls = 0;
        return queues(next) && growingRounds >= 2 && inFlight > tolerated && inFlight > 0.97 * highest;
    }

    private boolean queues(Mark next) {
        double step = next.backlog / last.backlog;
        double grown = next.backlog / first.backlog;
        double busier = next.perSecond / first.perSecond;
        boolean otherCalls = next.latency > 1.5 * step * step * last.latency
                || (busier < 0.8 / Math.sqrt(grown) && next.allPerSecond > 0.75 * first.allPerSecond);
        last = next;
        if (first.backlog == 0
                || grown < 1
                || otherCalls
                || Math.max(busier, next.allPerSecond / first.allPerSecond) > 1.2 * Math.sqrt(grown)
                || (next.inLine && !first.inLine)) {
            first = next;
            return false;
        }
        // Where no call overtakes the others, a few are enough to tell.
        double error = first.inLine && next.inLine ? 0 : Math.sqrt(1 / first.calls + 1 / next.calls);
        return grown > GROWTH
                && step > 1.07
                && next.latency > Math.max(3 * latencyBefore, Math.pow(grown, 0.7) * first.latency)
                && Math.log(busier) + 2 * error < 0.35 * Math.log(grown);
    }

    /** How many of those calls end in a second. */
    double perSecond() {
        return last.perSecond;
    }

    /**
     * Whether the backlog has stopped growing only because the callers have run out of threads or connections. It then
     * stays at its highest, where that of independent arrivals would stray by its square root.
     */
    boolean isPinned(Round recent, double recentHighest) {
        double backlog = recent.inFlight();
        return recentHighest - backlog < Math.sqrt(backlog) / 4
                && recent.fastest > 3 * latencyBefore
                && backlog > tolerated
                && Math.abs(recent.perSecond() - perSecondBefore) > 0.2 * perSecondBefore;
    }

    /** Whether the backlog has stopped growing, for some of the latencies of late. */
    boolean isOver(double latency, double now) {
        return now - highestAt > (highestAt - start) / 2 + 3 * Math.max(latency, last.latency);
    }
}
