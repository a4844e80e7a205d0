package dev.headgate.internal.usage;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A shelf in a {@link UsageFile}. Once that has doubled, its latest frames are copied to a new one, which then takes its
 * name. While the disk fails, new frames wait in memory, up to a bound.
 */
final class DiskShelf implements Shelf {
    private static final int WRITE_BYTES = 1 << 16;
    private static final int MOST_UNWRITTEN_BYTES = 1 << 22;
    private static final int SMALL_BYTES = 1 << 20;
    private static final int MOST_KEYS = 100_000_000;

    /** Tidying is asked for every second. */
    private static final int CALLS_PER_DAY = 86_400;

    private static final int CALLS_PER_MINUTE = 60;

    private final Path path;
    private final long mostKeys;
    private final long damagedBytes;

    // Guarded by this. Only the thread that tidies replaces the file.
    private UsageFile file;
    private @Nullable IOException failure;
    private boolean closed;

    private long syncedLength;
    private long tidyLength;
    private long calls;
    private long restingCalls;

    DiskShelf(Path path, long mostKeys) throws IOException {
        this.path = path;
        this.mostKeys = Math.min(MOST_KEYS, mostKeys);
        Files.deleteIfExists(draft());
        file = new UsageFile(path);
        try {
            damagedBytes = file.index();
            if (damagedBytes > 0) {
                compact(value -> false); // a key's first frame may be among them
            }
        } catch (IOException e) {
            file.close();
            throw e;
        }
        // Not the length, or a process that often restarts would never find it doubled.
        tidyLength = Math.min(file.length(), 64L * file.keys());
    }

    /** How many bytes had to be skipped at the start. A torn end is not among them. */
    long damagedBytes() {
        return damagedBytes;
    }

    @Override
    public synchronized byte @Nullable [] get(String key) throws IOException {
        return file.get(key);
    }

    @Override
    public synchronized boolean put(String key, byte[] value) throws IOException {
        if (closed || file.unwritten() >= MOST_UNWRITTEN_BYTES || !file.put(key, value, file.keys() < mostKeys)) {
            return false;
        }
        if (failure == null && file.unwritten() >= WRITE_BYTES) {
            write();
        }
        return true;
    }

    private void write() {
        try {
            file.write();
            failure = null;
        } catch (IOException e) {
            failure = new IOException(path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized boolean hasRoom() {
        return file.keys() < mostKeys && file.unwritten() < MOST_UNWRITTEN_BYTES;
    }

    @Override
    public synchronized String advice() {
        return failure != null
                ? String.valueOf(failure.getMessage())
                : path + " has no room for more than its " + file.keys() + " keys; raise maxKeys";
    }

    @Override
    public synchronized Stream<String> keys() throws IOException {
        InputStream in = file.open(UsageFile.HEADER.length);
        var scan = new Frame.Scan(in, UsageFile.HEADER.length, file.length());
        return Stream.generate(() -> unchecked(() -> {
                    Frame frame = scan.next();
                    if (scan.skipped() > 0) {
                        throw new IOException(path + " is damaged before byte " + scan.start());
                    }
                    return frame;
                }))
                .takeWhile(Objects::nonNull)
                .filter(Frame::first)
                .map(Frame::key)
                .onClose(() -> unchecked(() -> {
                    in.close();
                    return null;
                }));
    }

    private interface FrameRead {
        @Nullable
        Frame run() throws IOException;
    }

    private static @Nullable Frame unchecked(FrameRead reading) {
        try {
            return reading.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void sync() throws IOException {
        UsageFile current;
        long length;
        synchronized (this) {
            write();
            if (failure != null) {
                throw failure;
            }
            current = file;
            length = file.length();
        }
        if (length != syncedLength) {
            current.force();
            syncedLength = length;
        }
    }

    @Override
    public void tidy(Predicate<byte[]> lapsed) throws IOException {
        boolean due;
        synchronized (this) {
            due = file.length() > 2 * tidyLength + SMALL_BYTES
                    || ++calls >= (file.keys() < mostKeys ? CALLS_PER_DAY : 10 * CALLS_PER_MINUTE);
        }
        if (--restingCalls <= 0 && due) {
            restingCalls = CALLS_PER_MINUTE; // unless it works
            compact(lapsed);
            restingCalls = 0;
            calls = 0;
        }
    }

    /** Requests wait only while the last few frames are copied. */
    private void compact(Predicate<byte[]> lapsed) throws IOException {
        Files.deleteIfExists(draft());
        UsageFile fresh = new UsageFile(draft());
        try {
            long copied = UsageFile.HEADER.length;
            for (int pass = 0; pass < 3; pass++) {
                copied = copy(copied, fresh, pass == 0 ? lapsed : value -> false);
            }
            synchronized (this) {
                copy(copied, fresh, value -> false);
                fresh.replace(file);
                file = fresh;
                tidyLength = fresh.length();
                syncedLength = fresh.length();
            }
        } catch (IOException e) {
            fresh.close();
            Files.deleteIfExists(draft());
            throw e;
        }
    }

    /** Copies the latest frames from an offset on, and returns how far it got. */
    private long copy(long from, UsageFile to, Predicate<byte[]> lapsed) throws IOException {
        InputStream opened;
        long end;
        synchronized (this) {
            file.write();
            end = file.length();
            if (end == from) {
                return end;
            }
            opened = file.open(from);
        }
        try (InputStream in = opened) {
            var scan = new Frame.Scan(in, from, end);
            for (Frame frame; (frame = scan.next()) != null; ) {
                if (isLatest(frame.key(), scan.start()) && !lapsed.test(frame.value())) {
                    to.put(frame.key(), frame.value(), true);
                }
                if (to.unwritten() >= WRITE_BYTES) {
                    to.write();
                }
            }
        }
        to.write();
        to.force();
        return end;
    }

    private synchronized boolean isLatest(String key, long offset) {
        return file.isLatest(key, offset);
    }

    private Path draft() {
        return path.resolveSibling(path.getFileName() + ".tmp");
    }

    synchronized void close() throws IOException {
        closed = true;
        file.close();
        if (file.keys() == 0) {
            Files.deleteIfExists(path);
        }
    }
}
