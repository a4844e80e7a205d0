package dev.headgate.internal.usage;

import dev.headgate.internal.window.Alignment;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Usage;
import dev.headgate.internal.window.Window;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One key's usage in wall time, as a shelf holds it. Its bytes are part of the stored format.
 *
 * @param limit what a token bucket refills by, until the key's next request says
 */
record Saved(int limit, List<Portion> portions) {
    static final Saved NOTHING = new Saved(0, List.of());

    private static final int MOST_PORTIONS = 33;
    private static final int LONGEST_NUMBER_BYTES = 10;
    private static final long MILLI = 1_000_000;

    /** After a clock was set back by up to this, a period that had begun still counts. */
    private static final long SET_BACK_MILLIS = TimeUnit.DAYS.toMillis(1);

    /** Describes a locked counter. */
    static Saved of(Counter counter, Alignment wall, long now) {
        counter.advance(now, counter.limit());
        long from = millis(wall, now);
        List<Portion> portions = new ArrayList<>();
        for (Usage usage : counter.summarize(MOST_PORTIONS, now)) {
            long end = millis(wall, now + usage.forNanos() + MILLI - 1);
            portions.add(new Portion(from, end, end, usage.count()));
        }
        return new Saved(counter.limit(), portions);
    }

    static long millis(Alignment wall, long nanos) {
        return Math.floorDiv(nanos, MILLI) + Math.floorDiv(Math.floorMod(nanos, MILLI) + wall.offsetNanos(), MILLI);
    }

    /** Gives a new counter what still counts. */
    void restore(Counter fresh, Alignment wall, long now) {
        Window window = fresh.window();
        long at = millis(wall, now);
        List<Usage> usage = new ArrayList<>();
        long room = Integer.MAX_VALUE;
        for (Portion portion : portions) {
            long left = (portion.endMillis() - at) * MILLI - Math.floorMod(now + wall.offsetNanos(), MILLI);
            long span = (portion.endMillis() - portion.startMillis()) * MILLI;
            long count = Math.min(room, portion.used());
            if (window.refills()) {
                count = Math.min(count, (long) Math.ceil((double) count * left / span));
            }
            boolean begun = !window.hasPeriods() || portion.startMillis() <= at + SET_BACK_MILLIS;
            if (portion.endMillis() > at && count > 0 && begun) {
                // Without periods, a clock that was set back must not make usage count for longer than it would have.
                boolean early = !window.hasPeriods() && portion.startMillis() > at;
                usage.add(new Usage((int) count, early ? span : left));
                room -= count;
            }
        }
        if (!usage.isEmpty()) {
            usage.sort(Comparator.comparingLong(Usage::forNanos));
            fresh.limit(limit);
            fresh.restore(usage, now);
        }
    }

    boolean lapsed(long atMillis) {
        return portions.stream().allMatch(portion -> portion.keptMillis() <= atMillis);
    }

    byte[] bytes() {
        ByteBuffer out = ByteBuffer.allocate(LONGEST_NUMBER_BYTES * (1 + 4 * portions.size()));
        put(out, limit);
        for (Portion portion : portions) {
            put(out, portion.startMillis());
            put(out, portion.endMillis() - portion.startMillis());
            put(out, portion.keptMillis() - portion.endMillis());
            put(out, portion.used());
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    static Saved of(byte @Nullable [] bytes) {
        if (bytes == null) {
            return NOTHING;
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int limit = (int) get(in);
        List<Portion> portions = new ArrayList<>(2);
        while (in.hasRemaining()) {
            long start = get(in);
            long end = start + get(in);
            portions.add(new Portion(start, end, end + get(in), get(in)));
        }
        return new Saved(limit, portions);
    }

    /** Unsigned LEB128. */
    private static void put(ByteBuffer out, long number) {
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    private static long get(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            number |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return number;
            }
        }
    }
}
