package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.share.Beat;
import dev.headgate.internal.share.Notice;
import dev.headgate.internal.share.Report;
import dev.headgate.internal.share.Report.Ask;
import dev.headgate.internal.share.Report.Bucket;
import dev.headgate.internal.share.Report.Entry;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.internal.share.Report.Terms;
import dev.headgate.internal.share.Sender;
import dev.headgate.internal.share.Totals;
import dev.headgate.internal.window.Usage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The big-endian structures that the scripts unpack. Times, sequences and ids take six bytes, which a Lua number
 * holds exactly. A row is stored as it is sent, so most keys cost the script no encoding.
 */
final class Wire {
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
    private static final byte[] NO_BYTES = {};

    private Wire() {}

    static byte[] sender(Sender sender, RedisSettings settings) {
        ByteBuffer out = ByteBuffer.allocate(48).put((byte) sender.shard());
        put48(out, sender.node(), sender.sequence(), sender.answered(), sender.epoch(), sender.position());
        return out.put(flag(sender.far()))
                .putInt(sender.roundTripMillis())
                .putInt((int) settings.lease().toMillis())
                .putInt((int) settings.reportInterval().toMillis())
                .putInt((int) settings.coolDown().toMillis())
                .array();
    }

    static byte[] beat(Beat beat) {
        byte[] region = beat.region().getBytes(UTF_8);
        return put48(ByteBuffer.allocate(16 + region.length), beat.heard())
                .putInt(beat.split())
                .putInt(beat.members())
                .put(flag(beat.rebuilt()))
                .put(flag(beat.leaving()))
                .put(region)
                .array();
    }

    static byte[] counts(Report report) {
        return ByteBuffer.allocate(8)
                .putInt(report.entries().size())
                .putInt(report.notices().size())
                .array();
    }

    static byte[] row(Sender sender, Entry entry) {
        return row(sender, entry, entry.usage(), entry.ask());
    }

    /** Expiries are relative, and rounded up. The master adds its own time, so no node's clock matters. */
    private static byte[] row(Sender sender, Entry entry, List<Usage> usage, Ask ask) {
        int power = entry.terms().calendar() ? CALENDAR : unitPower(usage);
        int fromHere = total(usage);
        // The short way of the script takes a row that is not wide to have an entry.
        boolean wide = fromHere > LARGEST_SHORT || usage.isEmpty() || power == CALENDAR;
        ByteBuffer out = put48(ByteBuffer.allocate(30 + (wide ? 6 : 4) * usage.size()), sender.node());
        put48(out.putInt(entry.serial()), sender.sequence())
                .putInt(ask.keep())
                .putInt(ask.want())
                .putInt(ask.demand())
                .put((byte) (power + (sender.far() ? FAR : 0) + (wide ? WIDE : 0)))
                .put((byte) usage.size());
        for (Usage part : usage) {
            out.putShort((short) offset(part, power));
            if (wide) {
                out.putInt(fromHere);
            } else {
                out.putShort((short) fromHere);
            }
            fromHere -= part.count();
        }
        return out.array();
    }

    /** Returns how long a row's usage lasts, in milliseconds. */
    static long lifetime(Entry entry) {
        int power = unitPower(entry.usage());
        return entry.usage().isEmpty() ? 0 : offset(last(entry.usage()), power) << power;
    }

    private static int unitPower(List<Usage> usage) {
        int power = 0;
        while (!usage.isEmpty() && offset(last(usage), power) > LARGEST_SHORT) {
            power++;
        }
        return power;
    }

    private static Usage last(List<Usage> usage) {
        return usage.get(usage.size() - 1);
    }

    /** The extra millisecond makes up for the master's time being rounded down. */
    private static long offset(Usage usage, int power) {
        return power == CALENDAR ? usage.forNanos() / MINUTE_NANOS : ((usage.forNanos() / 1_000_000 + 1) >> power) + 1;
    }

    private static int total(List<Usage> usage) {
        int total = 0;
        for (Usage part : usage) {
            total += part.count();
        }
        return total;
    }

    static byte[] ask(Sender sender, Entry entry) {
        if (entry.question()) {
            return new byte[] {QUESTION};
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
        byte[] name = entry.name().getBytes(UTF_8);
        byte[] arrivals = ask.arrivals().isEmpty() ? NO_BYTES : row(sender, entry, ask.arrivals(), Ask.NOTHING);
        ByteBuffer out = ByteBuffer.allocate(53 + arrivals.length + name.length)
                .put((byte) (light ? LIGHT : flags))
                .putInt(terms.limit());
        put48(out, terms.windowMillis())
                .putInt(terms.tolerated())
                .putInt(ask.need())
                .putInt(ask.least())
                .putInt(ask.want())
                .putInt(ask.cost())
                .putInt(ask.owed());
        if (bucket == null) {
            out.put(new byte[14]);
        } else {
            put48(out, bucket.aloneMillis() + BUCKET_ZERO)
                    .putInt(bucket.admitted())
                    .putInt(bucket.handed());
        }
        return out.putInt(arrivals.length).put(arrivals).put(name).array();
    }

    @SuppressWarnings("EnumOrdinal")
    static List<Grant> grants(byte[] packed) {
        List<Grant> grants = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            grants.add(new Grant(
                    in.getInt(), in.get() == 1, Sharing.values()[in.get()], get48(in), in.getLong(), get48(in)));
        }
        return grants;
    }

    /** The script leaves out the entries that nobody else has used. */
    static List<Figure> figures(byte[] packed, int entries) {
        List<Figure> figures = new ArrayList<>(Collections.nCopies(entries, Figure.NONE));
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            figures.set(in.getShort() - 1, new Figure(in.getInt(), get48(in), get48(in)));
        }
        return figures;
    }

    static Totals totals(byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        long node = get48(in);
        List<Totals.Total> totals = new ArrayList<>();
        while (in.hasRemaining()) {
            int used = in.getInt();
            long millis = get48(in);
            byte[] name = new byte[Short.toUnsignedInt(in.getShort())];
            in.get(name);
            totals.add(new Totals.Total(new String(name, UTF_8), used, millis));
        }
        return new Totals(node, totals);
    }

    @SuppressWarnings("EnumOrdinal") // the order of the kinds is part of the format
    static byte[] notice(Notice notice) {
        byte[] name = notice.name().getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(14 + name.length)
                .put((byte) notice.kind().ordinal())
                .put((byte) notice.shard());
        return put48(out, notice.position(), notice.millis()).put(name).array();
    }

    @SuppressWarnings("EnumOrdinal")
    static Notice notice(byte[] packed) {
        ByteBuffer in = ByteBuffer.wrap(packed);
        Notice.Type kind = Notice.Type.values()[in.get()];
        int shard = in.get();
        long position = get48(in);
        long millis = get48(in);
        return new Notice(kind, shard, position, UTF_8.decode(in).toString(), millis);
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    static ByteBuffer put48(ByteBuffer out, long... values) {
        for (long value : values) {
            out.putShort((short) (value >>> 32)).putInt((int) value);
        }
        return out;
    }

    static long get48(ByteBuffer in) {
        return (Short.toUnsignedLong(in.getShort()) << 32) | Integer.toUnsignedLong(in.getInt());
    }
}
