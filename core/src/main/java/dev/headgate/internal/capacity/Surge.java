package dev.headgate.internal.capacity;

/**
 * Sees the plainest overload within two or three latencies: demand has jumped, the backlog grows steadily, and calls
 * of the usual speed have become rare. Each latency of delay lets in a backlog that takes several to clear.
 */
final class Surge {
    /** The backlog is read so many times in a usual latency. */
    private static final int SLICES = 8;

    /** How many usual latencies count as recent. */
    private static final double RECENT = 4;

    /** The growth over the root of its squared steps. One burst scores 1 however large it is, and n bursts the root of n. */
    private static final double STEADY = 2.25;

    private static final double CHANCE = 1e-4;

    /** A queue does not get this slow without having been less so before; other work does. */
    private static final double LEAP = 12;

    /** Quick calls have become rare when they are fewer than this share of the usual calls. */
    private static final double QUICK_SHARE = 0.6;

    private static final int FEWEST_CALLS = 4;

    private final Usual usual;

    /** The slow calls since the quick ones became rare. */
    private final Round slow = new Round();

    /** How many quick calls too few have ended in that time. */
    private double missing;

    private int quickCalls;
    private double lastSlow;
    private double lastEnd;
    private double backlogBeforeSlow;
    private double sliceStart;
    private double backlog;
    private double growth;
    private double squares;
    private double arrivals;

    Surge(Usual usual) {
        this.usual = usual;
    }

    /** Returns whether the service is overloaded. One that slows down under load may hardly end a call any more. */
    boolean admitted(double inFlight, double now) {
        read(inFlight, now);
        arrivals++;
        return slow.calls >= 2
                && now - lastEnd > usual.latency
                && !usual.isNew()
                && inFlight > 4 * FEWEST_CALLS
                && slow.calls > 2 * quickCalls
                && isGrowing(inFlight)
                && isBeyondChance((now - lastEnd) * usual.perSecond);
    }

    private void read(double inFlight, double now) {
        double elapsed = now - sliceStart;
        if (elapsed * SLICES > usual.latency && usual.latency > 0) {
            double kept = 1 / (1 + elapsed / (RECENT * usual.latency));
            double step = inFlight - backlog;
            growth = (growth + step) * kept;
            squares = (squares + step * step) * kept * kept;
            arrivals *= kept;
            backlog = inFlight;
            sliceStart = now;
        }
    }

    /** Returns whether the service is overloaded. */
    boolean ended(double latency, double inFlight, double now) {
        read(inFlight, now);
        boolean quick = !usual.isSlow(latency);
        missing += (now - lastEnd) * QUICK_SHARE * usual.perSecond - (quick ? 1 : 0);
        lastEnd = now;
        if (missing < 0
                || (quick && usual.isNew())
                || (slow.calls > 8 * FEWEST_CALLS && slow.seconds() > RECENT * usual.latency)) {
            missing = 0;
            slow.calls = 0;
        }
        if (quick || latency > Math.max(LEAP * usual.latency, slow.calls == 0 ? 0 : 2 * lastSlow)) {
            quickCalls += quick ? 1 : 0;
            return false;
        }
        if (slow.calls == 0) {
            slow.begin(now);
            quickCalls = 0;
            backlogBeforeSlow = inFlight;
        }
        missing = Math.min(missing, slow.calls);
        slow.add(latency, inFlight, now);
        lastSlow = latency;
        return slow.calls >= FEWEST_CALLS
                && slow.seconds() >= usual.latency / 4
                && latency > slow.latency()
                && isGrowing(inFlight)
                && (usual.isNew() ? looksLikeAQueue(inFlight) : isBeyondChance(0));
    }

    private boolean isGrowing(double inFlight) {
        return growth > STEADY * Math.sqrt(squares)
                && inFlight > usual.backlog(1.1)
                && inFlight - backlogBeforeSlow > slow.calls / 3.0;
    }

    /** With nothing to compare with, the calls must end in their order, and no faster than the first did. */
    private boolean looksLikeAQueue(double inFlight) {
        return slow.calls >= 2 * FEWEST_CALLS + inFlight / 10
                && slow.fastest > slow.latency() / 1.5
                && perSecond() < usual.firstPerSecond;
    }

    private boolean isBeyondChance(double overdue) {
        double expected = usual.perSecond * RECENT * usual.latency;
        return arrivals > 1.3 * expected + 3 * Math.sqrt(expected)
                && Math.pow(Math.min(0.7, usual.slowShare), slow.calls + overdue - quickCalls) < CHANCE;
    }

    boolean isSuspected() {
        return slow.calls > 0 && growth > STEADY / 2 * Math.sqrt(squares);
    }

    /** How many calls a second the service has ended while they were slow. */
    double perSecond() {
        return (slow.calls - 1) / Math.max(slow.seconds(), usual.latency / 4);
    }
}
