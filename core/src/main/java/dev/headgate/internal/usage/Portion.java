package dev.headgate.internal.usage;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Period;
import java.util.Objects;

/**
 * Usage that counts from one wall time up to another, in milliseconds since the epoch.
 *
 * @param keptMillis until when it is of interest: for a period, the end of the next
 */
public record Portion(long startMillis, long endMillis, long keptMillis, long used) {
    /** Returns one of a key's periods, with nothing used. */
    static Portion of(Period period, Counter counter) {
        Period next = Objects.requireNonNull(counter.window().periodAt(period.endMillis(), counter.anchor()));
        return new Portion(period.startMillis(), period.endMillis(), next.endMillis(), 0);
    }

    /** Whether this is the period that a time falls in, or else the one before that. */
    public boolean is(boolean previous, long atMillis) {
        return previous
                ? endMillis <= atMillis && atMillis < keptMillis
                : startMillis <= atMillis && atMillis < endMillis;
    }

    public boolean hasPeriodOf(Portion other) {
        return startMillis == other.startMillis && endMillis == other.endMillis;
    }

    Portion plus(long amount) {
        return new Portion(startMillis, endMillis, keptMillis, used + amount);
    }
}
