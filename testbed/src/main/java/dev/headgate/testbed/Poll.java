package dev.headgate.testbed;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition, with patience enough for a heavily loaded machine. */
public final class Poll {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration INTERVAL = Duration.ofMillis(40);

    private Poll() {}

    /** Returns once the condition holds, or fails with a message that names {@code what} never happened. */
    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s until " + what);
            }
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
    }
}
