package dev.headgate.redis;

import static dev.headgate.redis.Wire.put48;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.internal.share.Report;
import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Bucket;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Terms;
import dev.headgate.internal.share.Sender;
import dev.headgate.internal.window.Usage;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * Packs a report's entries into one argument, since Redisson makes some 130 bytes of garbage for each. A row is stored
 * as it is sent, so most keys cost the script no encoding.
 */
final class EntryPacker {
    private static final int ASKS = 1;
    /** The key is within half of its limit, and asks for nothing, so the script can try its short way. */
    private static final int LIGHT = 2;

    private static final int EXACT = 4;
    private static final int HASTY = 8;
    private static final int PERMITS = 16;
    private static final int QUESTION = 32;
    private static final int DELAYED = 64;
    private static final int WAITED_LONG = 128;
    private static final int FAR = 64;
    /** The row's counts take four bytes, not two. */
    private static final int WIDE = 128;

    /** In place of a power of two: the row counts minutes, and the master rounds each end to a quarter of an hour. */
    private static final int CALENDAR = 63;

    private static final long MINUTE_NANOS = 60_000_000_000L;

    private static final int LARGEST_SHORT = 0xFFFF;

    private static final long BUCKET_ZERO = 1L << 40;

    /** More than an entry takes without its name and the parts of its usage. */
    private static final int FIXED_BYTES = 176;

    private ByteBuffer out = ByteBuffer.allocate(0);

    synchronized byte[] pack(Report report) {
        out.clear();
        reserve(2 * Integer.BYTES);
        out.putInt(report.entries().size()).putInt(report.notices().size());
        for (Entry entry : report.entries()) {
            byte[] name = entry.name().getBytes(UTF_8);
            reserve(FIXED_BYTES
                    + name.length
                    + 6 * (entry.usage().size() + entry.ask().arrivals().size()));
            int start = beginString();
            row(report.sender(), entry, entry.usage(), entry.ask());
            endString(start);
            digits(lifetime(entry.usage()));
            start = beginString();
            ask(report.sender(), entry, name);
            endString(start);
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    private void reserve(int bytes) {
        if (out.remaining() < bytes) {
            out = ByteBuffer.allocate(2 * out.capacity() + bytes).put(out.flip());
        }
    }

    private int beginString() {
        return out.putInt(0).position();
    }

    private void endString(int start) {
        out.putInt(start - Integer.BYTES, out.position() - start);
    }

    /** As text, which the script passes on to Redis without printing a number. */
    private void digits(long number) {
        int start = beginString();
        long unit = 1;
        while (unit <= number / 10) {
            unit *= 10;
        }
        for (; unit > 0; unit /= 10) {
            out.put((byte) ('0' + number / unit % 10));
        }
        endString(start);
    }

    /** Expiries are relative, and rounded up. The master adds its own time, so no node's clock matters. */
    private void row(Sender sender, Entry entry, List<Usage> usage, Ask ask) {
        int power = entry.terms().calendar() ? CALENDAR : unitPower(usage);
        int fromHere = total(usage);
        // The short way of the script takes a row that is not wide to have an entry.
        boolean wide = fromHere > LARGEST_SHORT || usage.isEmpty() || power == CALENDAR;
        put48(out, sender.node()).putInt(entry.serial());
        put48(out, sender.sequence())
                .putInt(ask.keep())
                .putInt(ask.want())
                .putInt(ask.demand())
                .put((byte) (power + (sender.far() ? FAR : 0) + (wide ? WIDE : 0)))
                .put((byte) usage.size());
        for (int i = 0; i < usage.size(); i++) {
            out.putShort((short) offset(usage.get(i), power));
            if (wide) {
                out.putInt(fromHere);
            } else {
                out.putShort((short) fromHere);
            }
            fromHere -= usage.get(i).count();
        }
    }

    /** Returns how long a row's usage lasts, in milliseconds. */
    private static long lifetime(List<Usage> usage) {
        int power = unitPower(usage);
        return usage.isEmpty() ? 0 : offset(last(usage), power) << power;
    }

    private static int unitPower(List<Usage> usage) {
        int power = 0;
        while (!usage.isEmpty() && offset(last(usage), power) > LARGEST_SHORT) {
            power++;
        }
        return power;
    }

    private static Usage last(List<Usage> usage) {
        return usage.getLast();
    }

    /** The extra millisecond makes up for the master's time being rounded down. */
    private static long offset(Usage usage, int power) {
        return power == CALENDAR ? usage.forNanos() / MINUTE_NANOS : ((usage.forNanos() / 1_000_000 + 1) >> power) + 1;
    }

    private static int total(List<Usage> usage) {
        int total = 0;
        for (int i = 0; i < usage.size(); i++) {
            total += usage.get(i).count();
        }
        return total;
    }

    private void ask(Sender sender, Entry entry, byte[] name) {
        if (entry.question()) {
            out.put((byte) QUESTION);
            return;
        }
        Ask ask = entry.ask();
        Terms terms = entry.terms();
        Bucket bucket = entry.bucket();
        boolean light = ask.isNothing()
                && !terms.exact()
                && !terms.calendar()
                && !entry.late()
                && !entry.usage().isEmpty()
                && total(entry.usage()) <= Math.min(LARGEST_SHORT, terms.limit() / (bucket == null ? 2 : 16));
        int flags = (ask.isNothing() ? 0 : ASKS)
                | (terms.exact() ? EXACT : 0)
                | (terms.hasty() ? HASTY : 0)
                | (terms.permits() ? PERMITS : 0)
                | (entry.late() ? DELAYED : 0)
                | (ask.pressing() ? WAITED_LONG : 0);
        out.put((byte) (light ? LIGHT : flags)).putInt(terms.limit());
        put48(out, terms.windowMillis())
                .putInt(terms.tolerated())
                .putInt(ask.need())
                .putInt(ask.least())
                .putInt(ask.want())
                .putInt(ask.cost())
                .putInt(ask.owed());
        if (bucket == null) {
            put48(out, 0).putInt(0).putInt(0).putInt(0).putInt(0);
        } else {
            put48(out, bucket.aloneMillis() + BUCKET_ZERO)
                    .putInt(bucket.admitted())
                    .putInt(bucket.previous())
                    .putInt(bucket.repeated())
                    .putInt(bucket.handed());
        }
        int start = beginString();
        if (!ask.arrivals().isEmpty()) {
            row(sender, entry, ask.arrivals(), Ask.NOTHING);
        }
        endString(start);
        out.put(name);
    }
}
