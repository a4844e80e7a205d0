package dev.headgate.window;

import java.util.List;

/**
 * A token bucket, kept as the tokens that are missing from it, so that a changed limit applies at once.
 *
 * <p>A node that holds a part of the burst refills at the same part of the rate: {@code pace} tokens in each
 * {@link Window#nanos}. The shares add up to the burst, so the rates add up to the rule's.
 */
final class BucketCounter extends Counter {
    private int pace;
    private long refilledAt;
    /** Progress toward the next token, of which {@link Window#nanos} makes one. */
    private long progress;

    BucketCounter(Window window, Object key, int serial) {
        super(window, key, serial);
    }

    @Override
    public void advance(long now, int share) {
        pace = Math.max(pace, share);
        if (now <= refilledAt) {
            return;
        }
        long elapsed = now - refilledAt;
        long length = window.nanos();
        long tokens = Arithmetic.scale(elapsed, pace, progress, length);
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
        progress = 0;
    }

    @Override
    public void add(int cost, long now) {
        used += cost;
    }

    /** A token that has been refilled since is not given back: only what is sure to be missing still. */
    @Override
    public void refund(int cost, long stamp, long now) {
        long refilled = Arithmetic.scale(Math.max(0, now - stamp), Math.max(pace, limit()), 0, window.nanos());
        used -= (int) Math.min(used, Math.max(0, cost - refilled));
        if (used == 0) {
            clear();
        }
    }

    @Override
    public long nanosUntilAtMost(int most, long now) {
        if (used <= most) {
            return 0;
        }
        long length = window.nanos();
        int rate = Math.max(1, pace);
        long rest = Math.max(0, length - progress) + rate - 1;
        return Math.min(Long.MAX_VALUE / 4, Arithmetic.scale(used - most - 1L, length, rest, rate));
    }

    @Override
    public int usedAfter(long nanos, long now) {
        return (int) Math.max(0, used - Arithmetic.scale(nanos, pace, progress, window.nanos()));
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
    public void clear() {
        used = 0;
        progress = 0;
    }
}
