package dev.headgate.internal.window;

import java.util.List;

/**
 * A token bucket, kept as the tokens that are missing from it, so that a changed limit applies at once.
 *
 * <p>A node that holds a part of the burst refills at the same part of the rate: {@code pace} tokens in each
 * {@link #length}. The shares add up to the burst, so the rates add up to the rule's.
 */
final class BucketCounter extends Counter implements Refill {
    private int pace;
    private long length;
    private long refilledAt;
    /** Progress toward the next token, of which {@link #length} makes one. */
    private long progress;

    // The charges since the bucket was last full, less refunds.
    private long charged;
    private long firstStamp = Long.MAX_VALUE;
    private long lastStamp;

    // For the master, which refills the fleet's bucket as one: all tokens taken, how many it knows of or was sent, and
    // when a bucket with the whole rate would be full again after them.
    private long taken;
    private long told;
    private long sent;
    private int lastReport;
    private long aloneFullAt;

    BucketCounter(Window window, Object key, int serial) {
        super(window, key, serial);
        length = window.nanos();
    }

    @Override
    public void advance(long now, int share) {
        pace = Math.max(pace, share);
        if (now <= refilledAt) {
            return;
        }
        long elapsed = now - refilledAt;
        long tokens = used == 0 ? 0 : Arithmetic.scale(elapsed, pace, progress, length);
        if (tokens >= used) {
            clear();
            pace = share;
        } else {
            used -= (int) tokens;
            progress += elapsed * pace - tokens * length; // the products may wrap; their difference is exact
        }
        refilledAt = now;
    }

    @Override
    void limitChanged() {
        pace = Math.min(pace, Math.max(1, limit()));
    }

    @Override
    public long spanNanos() {
        return length;
    }

    /** The part of a token that has been earned stays, or a key that changes plans often would never earn a whole one. */
    @Override
    void fillsIn(long nanos) {
        if (length != nanos) {
            progress = Arithmetic.scale(progress, nanos, 0, length);
            length = nanos;
        }
    }

    @Override
    public Refill refill() {
        return this;
    }

    @Override
    public void add(int cost, long now) {
        used += cost;
        charged += cost;
        taken += cost;
        aloneFullAt = fullAfter(aloneFullAt, cost, now);
        firstStamp = Math.min(firstStamp, now);
        lastStamp = Math.max(lastStamp, now);
        added(cost, now);
    }

    @Override
    public void restore(List<Usage> usage, long now) {
        advance(now, limit());
        usage.forEach(part -> takeBack(part.count()));
    }

    /**
     * Without the charge, the bucket might have overflowed before the latest one, so the refill up to then is not given
     * back. That would add up to a false debt under many overlapping calls, but no more can be missing than was kept.
     */
    @Override
    public void refund(int cost, long stamp, long now) {
        if (stamp < firstStamp) {
            return;
        }
        int before = used;
        long elapsed = Math.max(0, lastStamp - stamp);
        int rate = Math.max(pace, limit());
        long refilled = Arithmetic.scale(elapsed, rate, 0, length);
        if (refilled < cost) {
            progress -= elapsed * rate - refilled * length;
            used -= (int) (cost - refilled + Math.floorDiv(progress, length));
            progress = Math.floorMod(progress, length);
        }
        charged -= cost;
        if (used <= 0 || charged <= 0) {
            clear();
        } else if (used > charged) {
            used = (int) charged;
            progress = 0;
        }
        refunded(cost, before, stamp, now);
    }

    @Override
    public long stampOfLatest(int amount, long now) {
        return now;
    }

    @Override
    public long nanosUntilAtMost(int most, long now) {
        if (used <= most) {
            return 0;
        }
        int rate = Math.max(1, pace);
        long rest = Math.max(0, length - progress) + rate - 1;
        return Math.min(Long.MAX_VALUE / 4, Arithmetic.scale(used - most - 1L, length, rest, rate));
    }

    @Override
    public int usedAfter(long nanos, long now) {
        return (int) Math.max(0, used - Arithmetic.scale(nanos, pace, progress, length));
    }

    @Override
    public void backedBy(int held) {
        pace = Math.min(held, Math.max(1, limit()));
    }

    /** The master holds all of it until the bucket is full, since it stands for a part of the rate as well. */
    @Override
    public List<Usage> summarize(int entries, long now) {
        return used == 0 ? List.of() : List.of(new Usage(used, nanosUntilAtMost(0, now)));
    }

    @Override
    public long taken() {
        return taken;
    }

    @Override
    public int untold() {
        return (int) Math.min(Integer.MAX_VALUE, taken - told);
    }

    @Override
    public int telling(int sequence) {
        int repeated = (int) Math.min(Integer.MAX_VALUE, sent - told);
        sent = taken;
        lastReport = sequence;
        return repeated;
    }

    @Override
    public int lastReport() {
        return lastReport;
    }

    @Override
    public void told(long upTo) {
        told = Math.max(told, upTo);
    }

    @Override
    public long aloneNanos(long now) {
        return Math.clamp(aloneFullAt - now, -length, length);
    }

    @Override
    public long fullAfter(long fullAt, int cost, long now) {
        double nanos = Math.max(0, fullAt - now) + Math.ceil((double) length * cost / Math.max(1, limit()));
        return now + (long) Math.min(2.0 * length, nanos);
    }

    @Override
    public double tokensIn(long nanos) {
        return (double) Math.max(0, nanos) / length * limit();
    }

    @Override
    public long nanosFor(double tokens) {
        return (long) Math.ceil(Math.max(0, tokens) * length / Math.max(1, limit()));
    }

    @Override
    public int handOver() {
        int missing = used;
        clear();
        return missing;
    }

    @Override
    public void takeBack(int handed) {
        used += handed;
        charged += handed;
    }

    @Override
    public void clear() {
        used = 0;
        progress = 0;
        charged = 0;
        firstStamp = Long.MAX_VALUE;
    }
}
