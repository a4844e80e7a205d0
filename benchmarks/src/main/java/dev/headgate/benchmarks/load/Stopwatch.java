package dev.headgate.benchmarks.load;

import java.util.concurrent.locks.LockSupport;

/** Seconds since its creation. */
public final class Stopwatch {
    private final long startNanos = System.nanoTime();

    public double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    public void sleepUntil(double second) {
        while (seconds() < second) {
            LockSupport.parkNanos((long) ((second - seconds()) * 1e9));
        }
    }
}
