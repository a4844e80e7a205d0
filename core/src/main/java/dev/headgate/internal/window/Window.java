package dev.headgate.internal.window;

import dev.headgate.annotations.Algorithm;
import dev.headgate.time.Clock;
import dev.headgate.time.FakeClock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How one rule counts, shared by all of its counters. Each algorithm is one subclass, and the rest of Headgate asks
 * only what is here. The defaults are those of an algorithm whose admissions each count until their own expiry.
 */
public abstract class Window {
    /** Admissions closer together than this part of a window share one log entry. */
    private static final int SLOTS = 256;

    private static final long HOUR_NANOS = 3_600_000_000_000L;

    private final Clock clock;
    private final long unitNanos;
    private volatile long nanos;
    private volatile long usualCost;
    private volatile @Nullable Object owner;

    /** Set before the first counter is made. */
    private @Nullable Ledger ledger;

    /** Set if they must hear of each counter's limit. */
    volatile @Nullable SpentKeys spentKeys;

    Window(Rate rate, long nanos, Clock clock) {
        this.clock = clock;
        this.nanos = nanos;
        this.usualCost = Math.max(1, rate.cost());
        long unit = 1;
        while (nanos / unit > Integer.MAX_VALUE / 4) {
            unit *= 10;
        }
        this.unitNanos = unit;
    }

    public static Window of(Algorithm algorithm, Rate rate, Clock clock, Supplier<Alignment> alignment) {
        return switch (algorithm) {
            case SLIDING_WINDOW -> new SlidingWindow(rate, clock);
            case FIXED_WINDOW ->
                rate.periods() == null
                        ? new FixedWindow(rate, clock, alignment)
                        : new CalendarWindow(rate, clock, alignment);
            case TOKEN_BUCKET -> new TokenBucket(rate, clock);
            case CONCURRENCY -> new Concurrency(rate, clock);
            case ADAPTIVE -> new Adaptive(rate, clock);
        };
    }

    /** Returns a window that counts nothing, for those who only ask what the algorithm is like. */
    public static Window of(Algorithm algorithm, Rate rate) {
        return of(algorithm, rate, new FakeClock(), () -> new Alignment(0, 0));
    }

    /** Returns what the layer above keeps for the rule. A request in flight can make a counter after its rule is gone. */
    public final @Nullable Object owner() {
        return owner;
    }

    public final void owner(Object state) {
        owner = state;
    }

    public final @Nullable Ledger ledger() {
        return ledger;
    }

    public final void ledger(Ledger hearer) {
        ledger = hearer;
    }

    /** Whether it is long enough for its usage to be kept beyond its counters. */
    public final boolean isQuota() {
        return hasRate() && nanos > HOUR_NANOS;
    }

    public final boolean hasPeriods() {
        return periodAt(0, 0) != null;
    }

    /** Follows a changed rule. */
    public void follow(Rate rate) {
        long fill = allowance(rate, rate.limit()).fillNanos();
        nanos = fill != 0 ? fill : rate.per().toNanos();
        usualCost = Math.max(1, rate.cost());
    }

    /** Returns the window's length; for a token bucket, the time that it takes to fill from empty. */
    public final long nanos() {
        return nanos;
    }

    /**
     * Returns the period that a key with this {@linkplain Counter#anchor anchor} is in at a wall time, or null if the
     * algorithm has no periods. The one before it is that of a millisecond before its start.
     */
    public @Nullable Period periodAt(long epochMillis, int anchor) {
        return null;
    }

    /** Returns the wall time that periods go by: in a fleet, the master's. */
    public long epochMillis(long now) {
        return clock.epochMillis() + (now - clock.nanos()) / 1_000_000;
    }

    public final long epochMillis() {
        return epochMillis(clock.nanos());
    }

    /** Whether all usage ends at a midnight of some zone, and so on a quarter of an hour. */
    public boolean followsCalendar() {
        return false;
    }

    /** Returns what a key is allowed at a limit, which is the rule's own or that of an override. */
    public Allowance allowance(Rate rate, long limit) {
        return new Allowance((int) limit, 0, 0);
    }

    /** Returns what follows the quota in a RateLimit-Policy. No window is better than one that is not whole seconds. */
    public String policyParameters(Rate rate) {
        return rate.per().toNanosPart() == 0 ? ";w=" + rate.per().toSeconds() : "";
    }

    /** Whether it limits requests in a time. If not, it limits those in flight, and must hear of each one's end. */
    public boolean hasRate() {
        return true;
    }

    /** Whether it finds the limit itself, on each node. Its counters are then {@link AdaptiveCounter}s. */
    public boolean adapts() {
        return false;
    }

    /** Whether room comes back at a steady rate up to a burst, and not as each admission expires. */
    public boolean refills() {
        return false;
    }

    /** Whether each admission counts for one window from its own time. */
    public boolean slides() {
        return false;
    }

    /** Whether the algorithm corrects for stamps from {@link Clock#recentNanos}. */
    public boolean toleratesRecentTime() {
        return false;
    }

    /** Returns how much of the time until some usage expires is sure to pass before it ends. */
    public long certainNanos(long untilExpiry) {
        return untilExpiry;
    }

    /** Returns when to try again, if enough usage expires after this time. */
    public long retryNanos(long untilExpiry) {
        return untilExpiry;
    }

    /** Returns how much of a counter's usage is held by requests that are still running. */
    public int inFlight(Counter counter) {
        return 0;
    }

    /** Returns how long usage must still count to be sure to belong to this window, and not to the last. */
    public long doubtNanos(long now) {
        return Math.min(nanos / SLOTS, 2 * LogCounter.SHORTEST_SLOT_NANOS);
    }

    /** Returns until when usage that is said to count {@code until} then is sure to. */
    public long surelyCounts(long until, long now) {
        return until;
    }

    Counter newCounter(Object key, int serial) {
        return new LogCounter(this, key, serial);
    }

    long earliestExpiry(long stamp) {
        return stamp + nanos;
    }

    final long expiry(long stamp) {
        return earliestExpiry(toleratesRecentTime() ? clock.latestNanos(stamp) : stamp);
    }

    /** Returns a time at which an admission would count until about {@code expiry}. */
    long stampOf(long expiry) {
        return expiry - nanos;
    }

    /** Returns until when later admissions may share a log entry with one at {@code stamp}. */
    long slotEnd(long stamp) {
        return stamp + nanos / SLOTS;
    }

    /** A key with less than this left is spent. */
    final long usualCost() {
        return usualCost;
    }

    /** A power of ten small enough to be exact, and large enough for any expiry to fit an {@code int}. */
    final long unitNanos() {
        return unitNanos;
    }
}
