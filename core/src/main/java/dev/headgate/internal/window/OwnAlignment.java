package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.util.function.Supplier;

/** Follows a lone node's wall clock when it is set, or has run on while the machine slept. A month is a long time for that. */
public final class OwnAlignment implements Supplier<Alignment> {
    private static final long CHECK_NANOS = 1_000_000_000;

    /** Less is taken for a pause between reading the two clocks. */
    private static final long LEAST_STEP_NANOS = 100_000_000;

    private final Clock clock;
    private volatile Alignment known;
    private volatile long checkAt;

    public OwnAlignment(Clock clock) {
        this.clock = clock;
        this.known = Alignment.of(clock);
    }

    @Override
    public Alignment get() {
        long now = clock.recentNanos();
        if (now >= checkAt) {
            checkAt = now + CHECK_NANOS;
            Alignment read = Alignment.of(clock);
            if (Math.abs(read.offsetNanos() - known.offsetNanos()) > LEAST_STEP_NANOS) {
                known = read;
            }
        }
        return known;
    }
}
