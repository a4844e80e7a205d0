package dev.headgate.internal.capacity;

/** The calls that ended in a span of time. */
final class Round {
    double start;
    int calls;
    double fastest;

    private double end;
    private double sum;
    private double squares;
    private double crowd;

    void begin(double now) {
        start = now;
        end = now;
        calls = 0;
        fastest = Double.POSITIVE_INFINITY;
        sum = 0;
        squares = 0;
        crowd = 0;
    }

    void add(double latency, double inFlight, double now) {
        end = now;
        calls++;
        fastest = latency < fastest ? latency : fastest;
        sum += latency;
        squares += latency * latency;
        crowd += inFlight;
    }

    double seconds() {
        return end - start;
    }

    double perSecond() {
        return calls / seconds();
    }

    double latency() {
        return sum / calls;
    }

    /** The variance of the latencies, over the square of their mean. */
    double scatter() {
        return Math.max(0, squares * calls / (sum * sum) - 1);
    }

    /** Its part in an average that is long enough to hold the rare slow calls. */
    double weight() {
        return Math.min(0.5, calls / 500.0);
    }

    /** The mean number in flight at a call's end. */
    double inFlight() {
        return crowd / calls;
    }

    /** The latency of the calls that take most of the time: each is weighted by its length. */
    double heavyLatency() {
        return squares / sum;
    }

    /** How many such calls there were. */
    double heavyCalls() {
        return sum * sum / squares;
    }
}
