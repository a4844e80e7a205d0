package dev.headgate.internal.window;

import dev.headgate.time.Clock;

/**
 * Where wall time stands relative to a node's monotonic clock.
 *
 * @param offsetNanos what to add to the monotonic time to get nanoseconds since the epoch
 * @param errorNanos how far that can be off, either way
 */
public record Alignment(long offsetNanos, long errorNanos) {
    /** Aligns to the node's own wall clock. */
    public static Alignment of(Clock clock) {
        return new Alignment((clock.epochMillis() - clock.nanos() / 1_000_000) * 1_000_000, 0);
    }
}
