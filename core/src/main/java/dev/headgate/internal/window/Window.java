package dev.headgate.internal.window;

import dev.headgate.annotations.Algorithm;
import dev.headgate.rule.Rule;
import dev.headgate.time.Clock;
import java.time.Duration;
import java.util.function.Supplier;

/** How long an admission counts under one rule. Shared by all of the rule's counters. */
public final class Window {
    /** Admissions closer together than this part of a window share one log entry. */
    private static final int SLOTS = 256;

    private static final long LONGEST_NANOS = Long.MAX_VALUE / 32;

    private final Algorithm algorithm;
    private final Clock clock;
    private final Supplier<Alignment> alignment;
    private final long unitNanos;
    private volatile long nanos;
    private volatile long usualCost;

    /** Creates the window of a rule; only fixed windows ask for the alignment. */
    public Window(Rule rule, Clock clock, Supplier<Alignment> alignment) {
        this.algorithm = rule.algorithm();
        this.clock = clock;
        this.alignment = alignment;
        follow(rule);
        long unit = 1;
        while (nanos / unit > Integer.MAX_VALUE / 4) {
            unit *= 10;
        }
        this.unitNanos = unit;
    }

    /** Follows a changed rule. A new {@code limit} or {@code burst} changes the time that a bucket takes to fill. */
    public void follow(Rule rule) {
        nanos = algorithm == Algorithm.TOKEN_BUCKET
                ? fillNanos(rule.per(), rule.burst(), rule.limit())
                : rule.per().toNanos();
        usualCost = Math.max(1, rule.cost());
    }

    /** Returns how long a bucket takes to gain {@code burst} tokens, rounded up. */
    public static long fillNanos(Duration per, long burst, long limit) {
        return limit == 0
                ? per.toNanos()
                : Math.max(1, Math.min(LONGEST_NANOS, Arithmetic.scale(per.toNanos(), burst, limit - 1, limit)));
    }

    /** A key with less than this left is spent. */
    long usualCost() {
        return usualCost;
    }

    /** Returns the window's length; for a token bucket, the time that it takes to fill from empty. */
    public long nanos() {
        return nanos;
    }

    /** Returns whether each admission counts for one window from its own time. */
    public boolean slides() {
        return algorithm == Algorithm.SLIDING_WINDOW;
    }

    /** Returns whether usage ends when it is released, rather than with time. */
    public boolean holdsPermits() {
        return algorithm == Algorithm.CONCURRENCY;
    }

    /** Returns whether the algorithm corrects for stamps from {@link Clock#recentNanos}. */
    public boolean toleratesRecentTime() {
        return algorithm == Algorithm.SLIDING_WINDOW || algorithm == Algorithm.CONCURRENCY;
    }

    Counter newCounter(Object key, int serial) {
        return algorithm == Algorithm.TOKEN_BUCKET
                ? new BucketCounter(this, key, serial)
                : new LogCounter(this, key, serial);
    }

    /** A power of ten small enough to be exact, and large enough for any expiry to fit an {@code int}. */
    long unitNanos() {
        return unitNanos;
    }

    long earliestExpiry(long stamp) {
        if (algorithm != Algorithm.FIXED_WINDOW) {
            return stamp + nanos;
        }
        // An admission too close to a boundary to tell its side counts on both.
        Alignment wall = alignment.get();
        return boundaryAfter(stamp + wall.errorNanos(), wall) + wall.errorNanos();
    }

    /** Returns how long usage must still count to be sure to belong to this window, and not to the last. */
    public long doubtNanos(long now) {
        if (algorithm != Algorithm.FIXED_WINDOW) {
            return Math.min(nanos / SLOTS, 2 * LogCounter.SHORTEST_SLOT_NANOS);
        }
        Alignment wall = alignment.get();
        return (boundaryAfter(now + wall.errorNanos(), wall) - now) / 2;
    }

    /** Returns until when usage that is said to count {@code until} then is sure to. */
    public long surelyCounts(long until, long now) {
        if (algorithm != Algorithm.FIXED_WINDOW) {
            return until;
        }
        long end = slotEnd(now);
        // What ends early in a window is left over from the last.
        return until < end - nanos + nanos / 4 ? Long.MIN_VALUE : end;
    }

    /** Returns a time, no later than {@code now}, at which an admission would count until about {@code expiry}. */
    long stampOf(long expiry, long now) {
        return Math.max(0, Math.min(now, algorithm == Algorithm.FIXED_WINDOW ? expiry - nanos / 2 : expiry - nanos));
    }

    long expiry(long stamp) {
        return earliestExpiry(toleratesRecentTime() ? clock.latestNanos(stamp) : stamp);
    }

    /** Returns until when later admissions may share a log entry with one at {@code stamp}. */
    long slotEnd(long stamp) {
        if (algorithm != Algorithm.FIXED_WINDOW) {
            return stamp + nanos / SLOTS;
        }
        Alignment wall = alignment.get();
        return boundaryAfter(stamp + wall.errorNanos(), wall) - wall.errorNanos();
    }

    private long boundaryAfter(long time, Alignment wall) {
        return time + nanos - Math.floorMod(time + wall.offsetNanos(), nanos);
    }
}
