package dev.headgate.internal.window;

/** Finds how much may be in flight: none is refused until latency doubles, and then the limit follows the latency. */
final class Controller {
    private static final int ROUND = 50;

    private int limit = Integer.MAX_VALUE;
    private double best = Double.MAX_VALUE;
    private double sum;
    private int samples;
    private int peak;
    private boolean pressed;

    int limit(int inFlight, long now) {
        return limit;
    }

    void admitted(int cost, int inFlight, long now) {
        peak = Math.max(peak, inFlight + cost);
    }

    void refused() {
        pressed = true;
    }

    void ended(int cost, long latency, boolean failed, int inFlight, long now) {
        sum += latency;
        if (++samples < ROUND) {
            return;
        }
        double mean = Math.max(1, sum / samples);
        best = Math.min(best, mean);
        double fitting = peak * best / mean;
        limit = pressed || mean > 2 * best ? (int) (1.4 * fitting + Math.sqrt(fitting) + 2) : Integer.MAX_VALUE;
        sum = 0;
        samples = 0;
        peak = 0;
        pressed = false;
    }
}
