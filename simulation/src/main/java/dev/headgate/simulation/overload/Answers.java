package dev.headgate.simulation.overload;

import java.util.Arrays;

/** What became of some requests. */
public final class Answers {
    private float[] latencies = new float[16];
    private int served;
    private int offered;
    private int refused;

    public synchronized void offer(boolean admitted) {
        offered++;
        refused += admitted ? 0 : 1;
    }

    public synchronized void serve(double seconds) {
        if (served == latencies.length) {
            latencies = Arrays.copyOf(latencies, 2 * served);
        }
        latencies[served++] = (float) seconds;
    }

    public synchronized int offered() {
        return offered;
    }

    public synchronized int refused() {
        return refused;
    }

    public synchronized double refusedShare() {
        return (double) refused / Math.max(1, offered);
    }

    /** How many succeeded within the deadline. */
    public synchronized int within(double seconds) {
        int count = 0;
        for (int i = 0; i < served; i++) {
            count += latencies[i] <= seconds ? 1 : 0;
        }
        return count;
    }

    /** The latency of successes at this quantile, in seconds; infinite if there was none. */
    public synchronized double latency(double quantile) {
        Arrays.sort(latencies, 0, served);
        return served == 0 ? Double.POSITIVE_INFINITY : latencies[(int) Math.ceil(quantile * served) - 1];
    }
}
