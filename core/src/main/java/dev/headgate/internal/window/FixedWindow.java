package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.util.function.Supplier;

/** Holds the limit in each window that is aligned to wall time. */
final class FixedWindow extends Window {
    private final Supplier<Alignment> alignment;

    FixedWindow(Rate rate, Clock clock, Supplier<Alignment> alignment) {
        super(rate, rate.per().toNanos(), clock);
        this.alignment = alignment;
    }

    @Override
    public Period periodAt(long epochMillis, int anchor) {
        long length = nanos() / 1_000_000;
        long start = epochMillis - Math.floorMod(epochMillis, length);
        return new Period(start, start + length);
    }

    @Override
    public long epochMillis(long now) {
        return Math.floorDiv(now + alignment.get().offsetNanos(), 1_000_000);
    }

    @Override
    public long doubtNanos(long now) {
        return (boundaryAfter(now, alignment.get()) - now) / 2;
    }

    /** What ends early in a window is left over from the last. */
    @Override
    public long surelyCounts(long until, long now) {
        long end = slotEnd(now);
        return until < end - nanos() + nanos() / 4 ? Long.MIN_VALUE : end;
    }

    /** An admission too close to a boundary to tell its side counts on both. */
    @Override
    long earliestExpiry(long stamp) {
        Alignment wall = alignment.get();
        return boundaryAfter(stamp, wall) + wall.errorNanos();
    }

    @Override
    long stampOf(long expiry) {
        return expiry - nanos() / 2;
    }

    @Override
    long slotEnd(long stamp) {
        Alignment wall = alignment.get();
        return boundaryAfter(stamp, wall) - wall.errorNanos();
    }

    private long boundaryAfter(long stamp, Alignment wall) {
        long latest = stamp + wall.errorNanos();
        return latest + nanos() - Math.floorMod(latest + wall.offsetNanos(), nanos());
    }
}
