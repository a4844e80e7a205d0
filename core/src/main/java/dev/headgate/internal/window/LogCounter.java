package dev.headgate.internal.window;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sliding windows, fixed windows and permits: each admission counts until its own expiry.
 *
 * <p>The newest admissions are one open entry in this object, so most requests touch nothing else, and a key that
 * is used once has no log at all. The entry moves to the {@link Log} when its slot ends.
 */
class LogCounter extends Counter {
    /** A slot ends early once it holds a 32nd of the limit, so that little can count for too long. */
    private static final int SLOT_PART_SHIFT = 5;

    static final long SHORTEST_SLOT_NANOS = 1_000_000;

    private int open;
    private long lastStamp;
    /** When the open entry's slot ends or the oldest entry expires, whichever is first. */
    private long dueAt = Long.MAX_VALUE;

    private int @Nullable [] log;

    LogCounter(Window window, Object key, int serial) {
        super(window, key, serial);
    }

    @Override
    public void advance(long now, int share) {
        if (now >= dueAt) {
            settle(now);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void settle(long now) {
        if (log != null) {
            int expired = 0;
            while (expired < Log.size(log) && expiry(log, expired) <= now) {
                used -= Log.count(log, expired++);
            }
            Log.remove(log, 0, expired);
        }
        if (open > 0) {
            long expiry = window.expiry(lastStamp);
            if (expiry > now) {
                int[] longer = Log.append(log, units(expiry), open);
                // Storing even the same reference would give the collector a card to scan.
                if (longer != log) {
                    log = longer;
                }
            } else {
                used -= open;
            }
            open = 0;
        }
        if (log == null || Log.size(log) == 0) {
            clear();
        } else {
            dueAt = expiry(log, 0);
        }
    }

    @Override
    public void add(int cost, long now) {
        if (open == 0 || open > limit() >>> SLOT_PART_SHIFT) {
            beginSlot(now);
        }
        open += cost;
        used += cost;
        lastStamp = Math.max(lastStamp, now);
        added(cost, now);
    }

    @Override
    public void restore(List<Usage> usage, long now) {
        lastStamp = now;
        for (Usage part : usage) {
            if (log != null && Log.size(log) == Log.ENTRIES) {
                Log.mergeCheapest(log);
            }
            log = Log.append(log, units(now + part.forNanos()), part.count());
            used += part.count();
            dueAt = expiry(log, 0);
        }
    }

    /** Makes room now, since a merge when the slot ends could break the word given to a request refused in it. */
    private void beginSlot(long now) {
        if (open > 0) {
            if (now - lastStamp <= SHORTEST_SLOT_NANOS) {
                return;
            }
            settle(now);
        }
        dueAt = Math.min(dueAt, window.slotEnd(now));
        if (log != null && Log.size(log) == Log.ENTRIES) {
            Log.mergeCheapest(log);
        }
    }

    @Override
    public void refund(int cost, long stamp, long now) {
        int before = used;
        long expiry = window.earliestExpiry(stamp);
        if (expiry > now) {
            take(cost, expiry);
        }
        refunded(cost, before, stamp, now);
    }

    private void take(int cost, long expiry) {
        // Entries only ever merge toward the later time, so the admission is in the first that lasts as long.
        int left = cost;
        for (int i = 0; log != null && left > 0 && i < Log.size(log); i++) {
            if (expiry(log, i) >= expiry) {
                left -= Log.take(log, i, left);
                if (Log.count(log, i) == 0) {
                    Log.remove(log, i--, 1);
                }
            }
        }
        int fromOpen = Math.min(open, left);
        open -= fromOpen;
        used -= cost - left + fromOpen;
    }

    @Override
    public long nanosUntilAtMost(int most, long now) {
        int left = used;
        if (left <= most) {
            return 0;
        }
        for (int i = 0; log != null && i < Log.size(log); i++) {
            left -= Log.count(log, i);
            if (left <= most) {
                return Math.max(0, expiry(log, i) - now);
            }
        }
        return Math.max(0, openExpiry() - now);
    }

    /** As the log will have it. */
    private long openExpiry() {
        return restore(units(window.expiry(lastStamp)));
    }

    @Override
    public int usedAfter(long nanos, long now) {
        int left = window.earliestExpiry(lastStamp) > now + nanos ? used : used - open;
        for (int i = 0; log != null && i < Log.size(log) && expiry(log, i) <= now + nanos; i++) {
            left -= Log.count(log, i);
        }
        return left;
    }

    @Override
    public List<Usage> summarize(int entries, long now) {
        if (log == null) {
            return open == 0 ? List.of() : List.of(new Usage(open, Math.max(0, openExpiry() - now)));
        }
        int[] all = log.clone();
        if (open > 0) {
            all = Log.append(all, units(window.expiry(lastStamp)), open);
        }
        while (Log.size(all) > entries) {
            Log.mergeCheapest(all);
        }
        List<Usage> usage = new ArrayList<>(Log.size(all));
        for (int i = 0; i < Log.size(all); i++) {
            usage.add(new Usage(Log.count(all, i), Math.max(0, expiry(all, i) - now)));
        }
        return usage;
    }

    @Override
    public void clear() {
        used = 0;
        open = 0;
        log = null;
        dueAt = Long.MAX_VALUE;
    }

    private int units(long expiry) {
        long unit = window.unitNanos();
        // The cut keeps an entry within an int of lastStamp even after a pause of many windows.
        return (int) Math.min((expiry + unit - 1) / unit, lastStamp / unit + Integer.MAX_VALUE);
    }

    private long expiry(int[] entries, int index) {
        return restore(Log.time(entries, index));
    }

    /** Restores the high bits that {@link #units} dropped. */
    private long restore(int units) {
        long unit = window.unitNanos();
        long reference = lastStamp / unit;
        int ahead = units - (int) reference;
        return (reference + ahead) * unit;
    }
}
