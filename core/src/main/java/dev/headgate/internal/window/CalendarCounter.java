package dev.headgate.internal.window;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each admission counts until the end of the period that it was made in. That needs no agreement on when a key's
 * anchor or the rule's zone has changed: what came before keeps its end, on every node and at the master.
 */
final class CalendarCounter extends Counter {
    /** The usage that has one end. Mostly there is one; parts are linked in the order of their ends. */
    private static final class Part {
        final long endMillis;
        final int anchor;
        long firstStamp = Long.MAX_VALUE;
        long lastStamp = Long.MIN_VALUE;
        int count;

        /** How much of that was counted before the key's anchor was known. */
        int guessed;

        @Nullable
        Part next;

        Part(long endMillis, int anchor, @Nullable Part next) {
            this.anchor = anchor;
            this.endMillis = endMillis;
            this.next = next;
        }
    }

    private final CalendarWindow calendar;
    private @Nullable Part first;
    private int anchor;
    private boolean guessing;

    CalendarCounter(CalendarWindow calendar, Object key, int serial) {
        super(calendar, key, serial);
        this.calendar = calendar;
    }

    @Override
    public int anchor() {
        return anchor;
    }

    @Override
    void anchor(int day) {
        if (day == Allowance.UNKNOWN_ANCHOR) {
            guessing = anchor == 0;
        } else {
            if (guessing) {
                guessing = false;
                moveGuesses(day);
            }
            anchor = day;
        }
    }

    private void moveGuesses(int day) {
        for (Part part = first; part != null; part = part.next) {
            int moved = Math.min(part.guessed, part.count);
            part.guessed = 0;
            part.count -= moved;
            used -= moved;
            if (moved > 0) {
                anchor = part.anchor;
                added(-moved, part.lastStamp);
                anchor = day;
                add(moved, part.lastStamp);
                // So that each of those calls can still be corrected.
                add(0, part.firstStamp, calendar.endMillis(part.lastStamp, day));
            }
        }
    }

    /** No period is longer, with a 31st day and a change of the clocks. */
    @Override
    public long spanNanos() {
        return window.nanos() + window.nanos() / 12;
    }

    @Override
    public void advance(long now, int share) {
        while (first != null && (first.count == 0 || nanosLeft(first, now) == 0)) {
            used -= first.count;
            first = first.next;
        }
    }

    @Override
    public void add(int cost, long now) {
        add(cost, now, calendar.endMillis(now, anchor));
        added(cost, now);
    }

    @Override
    public void restore(List<Usage> usage, long now) {
        usage.forEach(part -> add(part.count(), now, calendar.epochMillis(now + part.forNanos())));
    }

    private void add(int cost, long stamp, long endMillis) {
        Part before = null;
        Part part = first;
        for (; part != null && part.endMillis < endMillis; part = part.next) {
            before = part;
        }
        if (part == null || part.endMillis != endMillis) {
            part = new Part(endMillis, anchor, part);
            if (before == null) {
                first = part;
            } else {
                before.next = part;
            }
        }
        part.firstStamp = Math.min(part.firstStamp, stamp);
        part.lastStamp = Math.max(part.lastStamp, stamp);
        part.count += cost;
        part.guessed += guessing ? cost : 0;
        used += cost;
    }

    @Override
    public void refund(int cost, long stamp, long now) {
        int before = used;
        int left = cost;
        int present = anchor;
        for (Part part = first; part != null; part = part.next) {
            if (part.firstStamp <= stamp && stamp <= part.lastStamp) {
                int taken = Math.min(left, part.count);
                part.count -= taken;
                used -= taken;
                left -= taken;
                // The ledger has the usage in the period of that time.
                anchor = part.anchor != 0 ? part.anchor : present;
            }
        }
        refunded(cost, before, stamp, now);
        anchor = present;
    }

    @Override
    public long stampOfLatest(int amount, long now) {
        long stamp = Long.MIN_VALUE;
        for (Part part = first; part != null; part = part.next) {
            stamp = Math.max(stamp, part.lastStamp);
        }
        return first == null ? now : stamp;
    }

    @Override
    public long nanosUntilAtMost(int most, long now) {
        long nanos = 0;
        int left = used;
        for (Part part = first; part != null && left > most; part = part.next) {
            left -= part.count;
            nanos = nanosLeft(part, now);
        }
        return nanos;
    }

    @Override
    public long nanosUntilRenewed(long now) {
        return Math.max(nanosUntilAtMost(0, now), calendar.nanosUntil(calendar.endMillis(now, anchor), now));
    }

    @Override
    public int usedAfter(long nanos, long now) {
        int left = used;
        for (Part part = first; part != null && nanosLeft(part, now) <= nanos; part = part.next) {
            left -= part.count;
        }
        return left;
    }

    @Override
    public List<Usage> summarize(int entries, long now) {
        List<Usage> usage = new ArrayList<>(1);
        for (Part part = first; part != null; part = part.next) {
            if (part.count > 0) {
                int merged =
                        usage.size() < entries ? 0 : usage.remove(entries - 1).count();
                usage.add(new Usage(merged + part.count, nanosLeft(part, now)));
            }
        }
        return usage;
    }

    @Override
    public Counter copyAsLog(long now) {
        var copy = new CalendarCounter(calendar, key(), 0);
        copy.limit(limit());
        copy.anchor = anchor;
        for (Part part = first; part != null; part = part.next) {
            copy.add(0, part.firstStamp, part.endMillis);
            copy.add(part.count, part.lastStamp, part.endMillis);
        }
        return copy;
    }

    @Override
    public void clear() {
        used = 0;
        first = null;
    }

    private long nanosLeft(Part part, long now) {
        return Math.max(0, calendar.nanosUntil(part.endMillis, now));
    }
}
