package dev.headgate.internal.window;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * What one node has admitted for one key of one rule.
 *
 * <p>Changes need the counter's lock. It is a spin lock: it is held for nanoseconds, costs one atomic instruction
 * and no memory of its own, and lets a request hold several counters without nesting. The state that the layers
 * above keep per key lives here too, since a second object would cost every decision a cache miss.
 */
public abstract class Counter {
    /** It has left its table; look the key up again. */
    public static final int RETIRED = 1;
    /** It is locked out until {@link #blockedUntil}. */
    public static final int BLOCKED = 2;
    /** Requests are waiting in line for it. */
    public static final int QUEUED = 4;
    /** The node has checked it against the notices that it knows. */
    public static final int KNOWN = 8;
    /** It is queued for the next periodic report. */
    public static final int DIRTY = 16;
    /** It waits for a report that cannot wait for the period. */
    public static final int URGENT = 32;
    /** The master has been told of its usage. */
    public static final int REPORTED = 64;

    /** Its usage has changed since. */
    public static final int CHANGED = 128;

    /** Other nodes may have used much of it, and the master has not said yet. */
    public static final int UNSURE = 256;

    /** Other nodes have used some of it. */
    private static final int SHARED = 512;

    /** The bits from here to the next flag count the admitted calls that may still turn out not to count. */
    private static final int ONE_CALL = 1 << 10;

    /** Any of those bits. */
    public static final int CALLS = 127 * ONE_CALL;

    /** It holds too much to be evicted. */
    static final int PINNED = 1 << 17;

    /** Its table's {@link Pauses} may hold its key. */
    public static final int PAUSED = 1 << 18;

    /** The bits above the flags hold the number of a plan. */
    private static final int PLAN_SHIFT = 19;

    static final int MOST_PLANS = -1 >>> PLAN_SHIFT;

    private static final long LOCKED = ~0L;

    private static final int SPINS = 4;

    /** Units of 67 ms let a time fit an {@code int}. */
    private static final int COARSE_SHIFT = 26;

    private static final long LONGEST_MILLIS = 1L << 36;

    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Counter.class, "state", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Counter.state", e);
        }
    }

    /** State that only a busy key of a shared rule needs. */
    public interface Attachment {
        /** Returns whether the counter may be forgotten as far as this state goes. */
        boolean idle(long now);
    }

    final Window window;
    int used;

    private final Object key;
    private final int serial;

    /** The time of {@link #spentUntil}; while the lock is held, the complement of what that time will be. */
    private long state;

    private int limit;
    private int flags;
    private long blockedUntil;
    private int elsewhere;
    private int elsewhereUntil;
    private @Nullable Attachment attachment;

    Counter(Window window, Object key, int serial) {
        this.window = window;
        this.key = key;
        this.serial = serial;
    }

    /** Lets go of the usage that has expired by {@code now}, for a node that may use {@code share} of the limit. */
    public abstract void advance(long now, int share);

    /** Counts an admission. */
    public abstract void add(int cost, long now);

    /** Takes back an admission made at {@code stamp}, unless it has expired. */
    public abstract void refund(int cost, long stamp, long now);

    /** Returns the stamp with which to {@link #refund} so much of the latest usage. */
    public long stampOfLatest(int amount, long now) {
        List<Usage> parts = summarize(Log.ENTRIES, now);
        long stamp = now;
        for (int i = parts.size() - 1, left = amount; i >= 0 && left > 0; i--) {
            stamp = Math.min(now, window.stampOf(now + parts.get(i).forNanos()));
            left -= parts.get(i).count();
        }
        return stamp;
    }

    /** Returns how long it takes until no more than {@code most} is in use. */
    public abstract long nanosUntilAtMost(int most, long now);

    /** Returns by when all that any node has admitted until now has expired. */
    public long nanosUntilRenewed(long now) {
        return window.nanos();
    }

    /** Returns how much of today's usage still counts after {@code nanos}. */
    public abstract int usedAfter(long nanos, long now);

    /** Returns the window's length; for a bucket, the time to fill it, which an override can change. */
    public long spanNanos() {
        return window.nanos();
    }

    /** Says how much of the limit the master holds for this node. A bucket refills at that part of its rate. */
    public void backedBy(int held) {}

    /** Describes the usage in at most {@code entries} entries, oldest first, never understating it. */
    public abstract List<Usage> summarize(int entries, long now);

    /** Returns an empty counter that counts as this one does. It is in no table, and takes nothing from a depot. */
    public final Counter blank() {
        Counter blank = window.hasRate() ? window.newCounter(key, 0) : new LogCounter(window, key, 0);
        blank.anchor(anchor());
        blank.fillsIn(spanNanos());
        return blank;
    }

    /** Returns a log of the usage, in no table, that can be added to without limit. */
    public Counter copyAsLog(long now) {
        Counter copy = new LogCounter(window, key, 0);
        copy.limit = limit;
        for (Usage part : summarize(Log.ENTRIES, now)) {
            long stamp = Math.max(0, Math.min(now, window.stampOf(now + part.forNanos())));
            copy.advance(stamp, 0);
            copy.add(part.count(), stamp);
        }
        return copy;
    }

    /** Gives a new counter the usage of an earlier one, oldest first. Its ledger does not hear of that. */
    public abstract void restore(List<Usage> usage, long now);

    /** Tells the window's ledger, if it has one, of an admission. */
    final void added(int cost, long now) {
        Ledger ledger = window.ledger();
        if (ledger != null && serial != 0 && cost != 0) {
            ledger.changed(this, cost, now);
        }
    }

    /** The same for a refund. A period that has ended has left the counter, but is still billed. */
    final void refunded(int cost, int usedBefore, long stamp, long now) {
        if (window.ledger() != null) {
            Period period = window.periodAt(window.epochMillis(stamp), anchor());
            added(period != null && period.endMillis() <= window.epochMillis(now) ? -cost : used - usedBefore, stamp);
        }
    }

    /** Forgets all usage. */
    public abstract void clear();

    /** Takes the lock if it is free. */
    public final boolean tryLock() {
        long seen = (long) STATE.getOpaque(this);
        return seen >= 0 && STATE.compareAndSet(this, seen, LOCKED);
    }

    /** Takes the lock if it is free and the counter is not {@link #RETIRED}. */
    public final boolean tryLockLive() {
        if (!tryLock()) {
            return false;
        }
        if (is(RETIRED)) {
            unlock();
            return false;
        }
        return true;
    }

    /** Takes the lock. */
    public final void lock() {
        if (!tryLock()) {
            lockContended();
        }
    }

    private void lockContended() {
        int attempt = 0;
        do {
            backOff(attempt++);
        } while (!tryLock());
    }

    /** Pauses for longer at each attempt. Staying away lets the holder keep the cache line for a run of requests. */
    public static void backOff(int attempt) {
        if (attempt >= SPINS) {
            LockSupport.parkNanos(1);
            return;
        }
        for (int i = 128 << attempt; i > 0; i--) {
            Thread.onSpinWait();
        }
    }

    /** Releases the lock. */
    public final void unlock() {
        STATE.setRelease(this, ~state);
    }

    /** Leaves word that nothing fits before {@code until}. Whoever takes the lock next may change that, and so erases it. */
    public final void markSpent(long until) {
        STATE.setOpaque(this, ~until);
    }

    /** Returns until when nothing fits, or at most 0 if that is not known. Needs no lock. */
    public final long spentUntil() {
        return (long) STATE.getAcquire(this);
    }

    public final Window window() {
        return window;
    }

    public final Object key() {
        return key;
    }

    /** Tells this counter from earlier ones of its key: later counters have later serials. One in no table has 0. */
    public final int serial() {
        return serial;
    }

    /** Returns the usage as of the last {@link #advance}. */
    public final int used() {
        return used;
    }

    /** Returns what is left of the limit, after the usage here and what is known of that elsewhere. */
    public final int remaining(long now) {
        return Math.max(0, Math.max(0, limit - used) - elsewhere(now));
    }

    /** Returns {@link #remaining}, or its complement if that is {@link #UNSURE}. */
    public final int figure(long now) {
        if (!is(UNSURE | SHARED)) {
            return Math.max(0, limit - used);
        }
        return is(UNSURE) ? ~remaining(now) : remaining(now);
    }

    /** Returns what other nodes are known to have used. */
    public final int elsewhere(long now) {
        return elsewhere == 0 || elsewhereNanos(now) <= 0 ? 0 : elsewhere;
    }

    /** Returns how long the last of that counts. */
    public final long elsewhereNanos(long now) {
        return (long) (elsewhereUntil - (int) (now >> COARSE_SHIFT)) << COARSE_SHIFT;
    }

    /** Notes what other nodes have used, and how long the last of it counts. */
    public final void elsewhere(int amount, long from, long millis) {
        elsewhere = amount;
        elsewhereUntil = (int) ((from + Math.min(millis, LONGEST_MILLIS) * 1_000_000) >> COARSE_SHIFT);
        flags = (flags & ~(UNSURE | SHARED)) | (amount > 0 ? SHARED : 0);
    }

    /** Returns the limit that the key's latest request was under. */
    public final int limit() {
        return limit;
    }

    /** Sets the limit, which differs between keys where a rule has overrides. */
    public final void limit(int newLimit) {
        if (limit != newLimit) {
            changeLimit(newLimit);
        }
    }

    private void changeLimit(int newLimit) {
        limit = newLimit;
        limitChanged();
        SpentKeys spent = window.spentKeys;
        if (spent != null) {
            spent.followLimit(this);
        }
    }

    void limitChanged() {}

    /** Returns the number of the plan that the key's latest request was under. */
    public final int plan() {
        return flags >>> PLAN_SHIFT;
    }

    final void plan(int number) {
        if (plan() != number) {
            flags = (flags & ((1 << PLAN_SHIFT) - 1)) | (number << PLAN_SHIFT);
        }
    }

    /** Returns the day on which the key's periods began as of its latest request, or 0 for the calendar's own. */
    public int anchor() {
        return 0;
    }

    void anchor(int day) {}

    /** Sets how long a bucket takes to fill from empty, which overrides can change too. */
    void fillsIn(long nanos) {}

    /** Returns null unless the window {@linkplain Window#refills refills}. */
    public @Nullable Refill refill() {
        return null;
    }

    /** Returns whether any of the given flags is set. */
    public final boolean is(int anyOf) {
        return (flags & anyOf) != 0;
    }

    public final boolean isAll(int allOf) {
        return (flags & allOf) == allOf;
    }

    public final void set(int flag) {
        flags |= flag;
    }

    public final void unset(int flag) {
        flags &= ~flag;
    }

    /** Notes a call whose end will say if it counts. Returns false if there are too many to note. */
    public final boolean beginCall() {
        boolean room = !isAll(CALLS);
        flags += room ? ONE_CALL : 0;
        return room;
    }

    public final void endCall() {
        flags -= is(CALLS) ? ONE_CALL : 0;
    }

    /** Locks the key out until the given time, unless it is already for longer. */
    public final void block(long until) {
        blockedUntil = is(BLOCKED) ? Math.max(blockedUntil, until) : until;
        set(BLOCKED);
    }

    /** Moves the end of a lock-out, if it is the one that ends at {@code from}. */
    final void shortenBlock(long from, long to) {
        if (is(BLOCKED) && blockedUntil == from) {
            blockedUntil = to;
            flags &= to == 0 ? ~BLOCKED : ~0;
        }
    }

    /** Returns how much longer the key is locked out. */
    public final long blockedNanos(long now) {
        if (is(BLOCKED) && now >= blockedUntil) {
            unset(BLOCKED);
        }
        return is(BLOCKED) ? blockedUntil - now : 0;
    }

    public final @Nullable Attachment attachment() {
        return attachment;
    }

    public final void attach(Attachment state) {
        attachment = state;
    }

    boolean idle(long now) {
        advance(now, 0);
        return used == 0
                && blockedNanos(now) == 0
                && !is(QUEUED | DIRTY | URGENT)
                && (attachment == null || attachment.idle(now));
    }
}
