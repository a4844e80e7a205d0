package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.RedisSettings;
import dev.headgate.share.Beat;
import dev.headgate.share.Notice;
import dev.headgate.share.Report.Ask;
import dev.headgate.share.Report.Entry;
import dev.headgate.share.Report.Grant;
import dev.headgate.share.Report.Terms;
import dev.headgate.share.Sender;
import dev.headgate.window.Usage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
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
    private static final int WAITING = 8;
    private static final int YIELDING = 16;
    private static final int FAR = 64;
    /** The row's counts take four bytes, not two. */
    private static final int WIDE = 128;

    private static final int LARGEST_SHORT = 0xFFFF;

    private Wire() {}

    static byte[] sender(Sender sender, RedisSettings settings) {
        ByteBuffer out = ByteBuffer.allocate(44).put((byte) sender.shard());
        put48(out, sender.node(), sender.sequence(), sender.answered(), sender.epoch(), sender.position());
        return out.put(flag(sender.far()))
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

    /** Expiries are relative, and rounded up. The master adds its own time, so no node's clock matters. */
    static byte[] row(Sender sender, Entry entry) {
        List<Usage> usage = entry.usage();
        int power = unitPower(entry);
        int fromHere = total(entry);
        boolean wide = fromHere > LARGEST_SHORT;
        ByteBuffer out = put48(ByteBuffer.allocate(30 + (wide ? 6 : 4) * usage.size()), sender.node());
        put48(out.putInt(entry.serial()), sender.sequence())
                .putInt(entry.ask().keep())
                .putInt(entry.ask().want())
                .putInt(entry.ask().demand())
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
        int power = unitPower(entry);
        return entry.usage().isEmpty() ? 0 : offset(last(entry), power) << power;
    }

    private static int unitPower(Entry entry) {
        int power = 0;
        while (!entry.usage().isEmpty() && offset(last(entry), power) > LARGEST_SHORT) {
            power++;
        }
        return power;
    }

    private static Usage last(Entry entry) {
        return entry.usage().get(entry.usage().size() - 1);
    }

    /** The extra millisecond makes up for the master's time being rounded down. */
    private static long offset(Usage usage, int power) {
        return ((usage.forNanos() / 1_000_000 + 1) >> power) + 1;
    }

    private static int total(Entry entry) {
        int total = 0;
        for (Usage part : entry.usage()) {
            total += part.count();
        }
        return total;
    }

    static byte[] ask(Entry entry) {
        Ask ask = entry.ask();
        Terms terms = entry.terms();
        boolean light = ask.isNothing()
                && !entry.usage().isEmpty()
                && total(entry) <= Math.min(LARGEST_SHORT, terms.limit() / 2);
        int flags = (ask.isNothing() ? 0 : ASKS)
                | (light ? LIGHT : 0)
                | (terms.exact() ? EXACT : 0)
                | (ask.waiting() ? WAITING : 0)
                | (ask.yielding() ? YIELDING : 0);
        byte[] name = entry.name().getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(27 + name.length).put((byte) flags).putInt(terms.limit());
        return put48(out, terms.windowMillis())
                .putInt(terms.tolerated())
                .putInt(ask.least())
                .putInt(ask.cost())
                .putInt(ask.owed())
                .put(name)
                .array();
    }

    static List<Grant> grants(byte[] packed) {
        List<Grant> grants = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(packed); in.hasRemaining(); ) {
            grants.add(new Grant(in.getInt(), in.get() == 1, in.get() == 1, in.getInt(), get48(in), get48(in)));
        }
        return grants;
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
        Notice.Kind kind = Notice.Kind.values()[in.get()];
        int shard = in.get();
        long position = get48(in);
        long millis = get48(in);
        return new Notice(kind, shard, position, UTF_8.decode(in).toString(), millis);
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
    }

    private static ByteBuffer put48(ByteBuffer out, long... values) {
        for (long value : values) {
            out.putShort((short) (value >>> 32)).putInt((int) value);
        }
        return out;
    }

    private static long get48(ByteBuffer in) {
        return (Short.toUnsignedLong(in.getShort()) << 32) | Integer.toUnsignedLong(in.getInt());
    }
}
