package dev.headgate.internal.usage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One write to a usage file: a mark, the lengths of key and value, both of those, and a checksum of it all.
 *
 * @param first whether the file has no earlier frame of the key
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Frame(boolean first, String key, byte[] value) {
    static final int HEAD_BYTES = 5;

    private static final byte FIRST = (byte) 0xF5;
    private static final byte AGAIN = (byte) 0xF6;
    private static final int LONGEST_PART = 0xFFFF;

    byte[] bytes() throws IOException {
        byte[] text = key.getBytes(UTF_8);
        if (text.length > LONGEST_PART) {
            throw new IOException("a key is longer than " + LONGEST_PART + " bytes");
        }
        ByteBuffer out = ByteBuffer.allocate(HEAD_BYTES + text.length + value.length + Integer.BYTES)
                .put(first ? FIRST : AGAIN)
                .putShort((short) text.length)
                .putShort((short) value.length)
                .put(text)
                .put(value);
        return out.putInt(checksum(out.array(), out.position())).array();
    }

    /** Returns the length of the frame that begins with these bytes, or 0 if none does. */
    static int length(byte[] head) {
        if (head.length < HEAD_BYTES || (head[0] != FIRST && head[0] != AGAIN)) {
            return 0;
        }
        ByteBuffer in = ByteBuffer.wrap(head);
        return HEAD_BYTES + in.getChar(1) + in.getChar(3) + Integer.BYTES;
    }

    /** Returns the frame that the bytes begin with, or null if it is torn or damaged. */
    static @Nullable Frame of(byte[] bytes) {
        int end = length(bytes) - Integer.BYTES;
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (end < 0 || end + Integer.BYTES > bytes.length || in.getInt(end) != checksum(bytes, end)) {
            return null;
        }
        int keyBytes = in.getChar(1);
        return new Frame(
                bytes[0] == FIRST,
                new String(bytes, HEAD_BYTES, keyBytes, UTF_8),
                Arrays.copyOfRange(bytes, HEAD_BYTES + keyBytes, end));
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C sum = new CRC32C();
        sum.update(bytes, 0, length);
        return (int) sum.getValue();
    }

    /** Reads frames in order, and steps over whatever is not one. */
    static final class Scan {
        private final InputStream in;
        private final long end;
        private long position;
        private long start;
        private long intact;
        private long skipped;

        /** Reads a stream that stands at {@code from}. */
        Scan(InputStream in, long from, long end) {
            this.in = new BufferedInputStream(in, 1 << 16);
            this.position = from;
            this.intact = from;
            this.end = end;
        }

        @Nullable
        Frame next() throws IOException {
            for (; position < end; position++) {
                in.mark(2 * LONGEST_PART + HEAD_BYTES + Integer.BYTES);
                int length = length(in.readNBytes(HEAD_BYTES));
                in.reset();
                Frame frame = length == 0 || position + length > end ? null : of(in.readNBytes(length));
                if (frame != null) {
                    skipped += position - intact;
                    start = position;
                    position += length;
                    intact = position;
                    return frame;
                }
                in.reset();
                in.skipNBytes(1);
            }
            return null;
        }

        /** Where the last frame began. */
        long start() {
            return start;
        }

        /** Where the last frame ended. */
        long intact() {
            return intact;
        }

        /** How many bytes before that were damaged. */
        long skipped() {
            return skipped;
        }
    }
}
