package dev.headgate.internal.window;

import dev.headgate.time.Clock;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the limit in each day, week or month. Periods differ in length and by key, so {@link #nanos} is only a guide. */
final class CalendarWindow extends Window {
    /** The latest period of each anchor, which spares a request the calendar's arithmetic. Races are harmless. */
    private static final class Known {
        final Periods periods;
        final @Nullable Period[] latest = new Period[Periods.LAST_ANCHOR + 1];

        Known(Rate rate) {
            periods = Objects.requireNonNull(rate.periods());
        }
    }

    private final Supplier<Alignment> alignment;
    private volatile Known known;

    CalendarWindow(Rate rate, Clock clock, Supplier<Alignment> alignment) {
        super(rate, rate.per().toNanos(), clock);
        this.alignment = alignment;
        this.known = new Known(rate);
    }

    @Override
    public void follow(Rate rate) {
        super.follow(rate);
        known = new Known(rate);
    }

    @Override
    public Allowance allowance(Rate rate, long limit) {
        return super.allowance(rate, limit).anchoredAt(1);
    }

    @Override
    public Period periodAt(long epochMillis, int anchor) {
        Known cache = known;
        Period period = cache.latest[anchor];
        if (period == null || !period.contains(epochMillis)) {
            period = cache.periods.at(epochMillis, anchor);
            cache.latest[anchor] = period;
        }
        return period;
    }

    @Override
    public long epochMillis(long now) {
        return Math.floorDiv(now + alignment.get().offsetNanos(), 1_000_000);
    }

    @Override
    public boolean followsCalendar() {
        return true;
    }

    @Override
    public String policyParameters(Rate rate) {
        return known.periods.areAllAlike() ? super.policyParameters(rate) : "";
    }

    /** The last period's usage counts until the clocks are sure to agree that it has ended. */
    @Override
    public long doubtNanos(long now) {
        return 2 * alignment.get().errorNanos();
    }

    @Override
    Counter newCounter(Object key, int serial) {
        return new CalendarCounter(this, key, serial);
    }

    /** Returns the end of the period that an admission counts in. One too close to a boundary to tell is in the later. */
    long endMillis(long stamp, int anchor) {
        Alignment wall = alignment.get();
        return periodAt(Math.floorDiv(stamp + wall.errorNanos() + wall.offsetNanos(), 1_000_000), anchor)
                .endMillis();
    }

    /** Returns how long it takes until a wall time has surely come. */
    long nanosUntil(long epochMillis, long now) {
        Alignment wall = alignment.get();
        return epochMillis * 1_000_000 - wall.offsetNanos() + wall.errorNanos() - now;
    }
}
