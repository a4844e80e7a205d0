package dev.headgate.internal.usage;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.headgate.internal.window.Keys;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A file of frames that only grows, and an index of each key's latest: one {@code long} a key, of its hash and its
 * offset. Not for several threads. It uses no channel, since an interrupted request would close that for everybody.
 */
final class UsageFile {
    /** The 1 is the version of the stored format. */
    static final byte[] HEADER = "headgate usage 1\n".getBytes(US_ASCII);

    private static final int OFFSET_BITS = 36;
    private static final long OFFSET_MASK = (1L << OFFSET_BITS) - 1;
    private static final int USUAL_FRAME_BYTES = 128;

    /** Secret, so that nobody can choose keys that collide. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private RandomAccessFile file;
    private Path path;
    private long[] slots = new long[16];
    private int keys;
    private long written;

    /** What follows the bytes that are written. */
    private byte[] tail = new byte[1024];

    private int tailBytes;

    /** Opens a file, which may be new. Its frames count once they are {@linkplain #index indexed}. */
    UsageFile(Path path) throws IOException {
        this.path = path;
        this.file = new RandomAccessFile(path.toFile(), "rw");
        try {
            byte[] head = new byte[(int) Math.min(HEADER.length, file.length())];
            file.readFully(head);
            if (!Arrays.equals(head, 0, head.length, HEADER, 0, head.length)) {
                throw new IOException(path + " is not in a format that this release knows");
            }
            file.write(HEADER, head.length, HEADER.length - head.length);
            written = file.length();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Indexes the frames, cuts off a torn end, and returns how many bytes before that were damaged. */
    long index() throws IOException {
        try (InputStream in = open(HEADER.length)) {
            var scan = new Frame.Scan(in, HEADER.length, written);
            for (Frame frame; (frame = scan.next()) != null; ) {
                point(slotOf(frame.key()), frame.key(), scan.start());
            }
            written = scan.intact();
            file.setLength(written);
            return scan.skipped();
        }
    }

    int keys() {
        return keys;
    }

    long length() {
        return written + tailBytes;
    }

    int unwritten() {
        return tailBytes;
    }

    byte @Nullable [] get(String key) throws IOException {
        long hash = hash(key);
        for (int slot = home(hash); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            Frame frame = slots[slot] >>> OFFSET_BITS == hash ? read(slots[slot] & OFFSET_MASK) : null;
            if (frame != null && frame.key().equals(key)) {
                return frame.value();
            }
        }
        return null;
    }

    /** Returns false for a new key, unless it {@code mayGrow}. Nothing is written yet. */
    boolean put(String key, byte[] value, boolean mayGrow) throws IOException {
        int slot = slotOf(key);
        if (slots[slot] == 0 && !mayGrow) {
            return false;
        }
        byte[] frame = new Frame(slots[slot] == 0, key, value).bytes();
        if (tailBytes + frame.length > tail.length) {
            tail = Arrays.copyOf(tail, 2 * (tailBytes + frame.length));
        }
        point(slot, key, length());
        System.arraycopy(frame, 0, tail, tailBytes, frame.length);
        tailBytes += frame.length;
        return true;
    }

    /** Whether the frame at this offset is its key's latest. */
    boolean isLatest(String key, long offset) {
        long hash = hash(key);
        for (int slot = home(hash); slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if ((slots[slot] & OFFSET_MASK) == offset) {
                return true;
            }
        }
        return false;
    }

    /** After a failure, the next attempt writes the same bytes to the same place. */
    void write() throws IOException {
        if (tailBytes > 0) {
            file.seek(written);
            file.write(tail, 0, tailBytes);
            written += tailBytes;
            tailBytes = 0;
        }
    }

    /** May run beside the other methods. */
    void force() throws IOException {
        file.getFD().sync();
    }

    /** Returns the bytes from an offset up to today's {@link #length}, whatever becomes of the file. */
    InputStream open(long from) throws IOException {
        InputStream in = Files.newInputStream(path);
        in.skipNBytes(from);
        return new SequenceInputStream(
                new Bounded(in, written - from), new ByteArrayInputStream(Arrays.copyOf(tail, tailBytes)));
    }

    /** Takes the place of another file. Some systems rename no file that is open. */
    void replace(UsageFile old) throws IOException {
        close();
        old.close();
        try {
            Files.move(path, old.path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            old.file = new RandomAccessFile(old.path.toFile(), "rw");
            throw e;
        }
        path = old.path;
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    void close() throws IOException {
        file.close();
    }

    private int slotOf(String key) throws IOException {
        long hash = hash(key);
        int slot = home(hash);
        while (slots[slot] != 0
                && (slots[slot] >>> OFFSET_BITS != hash
                        || !read(slots[slot] & OFFSET_MASK).key().equals(key))) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void point(int slot, String key, long offset) {
        keys += slots[slot] == 0 ? 1 : 0;
        slots[slot] = hash(key) << OFFSET_BITS | offset;
        if (keys > slots.length / 4 * 3) {
            long[] old = slots;
            slots = new long[2 * old.length];
            for (long entry : old) {
                if (entry != 0) {
                    int free = home(entry >>> OFFSET_BITS);
                    while (slots[free] != 0) {
                        free = (free + 1) & (slots.length - 1);
                    }
                    slots[free] = entry;
                }
            }
        }
    }

    private long hash(String key) {
        return Keys.hash(seed, key) >>> OFFSET_BITS;
    }

    private int home(long hash) {
        return (int) hash & (slots.length - 1);
    }

    private Frame read(long offset) throws IOException {
        byte[] bytes = read(offset, USUAL_FRAME_BYTES);
        Frame frame = Frame.of(Frame.length(bytes) > bytes.length ? read(offset, Frame.length(bytes)) : bytes);
        if (frame == null) {
            throw new IOException(path + " is damaged at byte " + offset);
        }
        return frame;
    }

    private byte[] read(long offset, int most) throws IOException {
        if (offset >= written) {
            int from = (int) (offset - written);
            return Arrays.copyOfRange(tail, from, Math.min(tailBytes, from + most));
        }
        byte[] bytes = new byte[(int) Math.min(most, written - offset)];
        file.seek(offset);
        file.readFully(bytes);
        return bytes;
    }

    /** The first bytes of a stream. */
    private static final class Bounded extends InputStream {
        private final InputStream in;
        private long left;

        Bounded(InputStream in, long bytes) {
            this.in = in;
            this.left = bytes;
        }

        @Override
        public int read() throws IOException {
            return left-- > 0 ? in.read() : -1;
        }

        @Override
        public int read(byte[] into, int from, int most) throws IOException {
            int count = left <= 0 ? -1 : in.read(into, from, (int) Math.min(most, left));
            left -= Math.max(0, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
