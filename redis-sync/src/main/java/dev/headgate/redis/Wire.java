package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.share.Beat;
import dev.headgate.internal.share.Notice;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.share.Report.Grant;
import dev.headgate.internal.share.Report.Sharing;
import dev.headgate.internal.share.Sender;
import dev.headgate.internal.share.Totals;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The big-endian structures that the scripts unpack. Times, sequences and ids take six bytes, which a Lua number
 * holds exactly.
 */
final class Wire {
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
            put48(out, value);
        }
        return out;
    }

    static ByteBuffer put48(ByteBuffer out, long value) {
        return out.putShort((short) (value >>> 32)).putInt((int) value);
    }

    static long get48(ByteBuffer in) {
        return (Short.toUnsignedLong(in.getShort()) << 32) | Integer.toUnsignedLong(in.getInt());
    }
}
