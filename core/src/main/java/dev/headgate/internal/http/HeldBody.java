package dev.headgate.internal.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A request's body whose start has been read ahead for a rule. As a stream it gives all of it, from the first byte. */
public final class HeldBody extends InputStream {
    /** The largest body that has fields. */
    public static final int MOST_BYTES = 65_536;

    /** The request attribute with a {@code Supplier} of the body's bytes, or of null. */
    public static final String ATTRIBUTE = "dev.headgate.http.body";

    private final InputStream source;
    private final byte[] start;
    private final ByteArrayInputStream unread;
    private final @Nullable IOException failure;

    private HeldBody(InputStream source, byte[] start, @Nullable IOException failure) {
        this.source = source;
        this.start = start;
        this.unread = new ByteArrayInputStream(start);
        this.failure = failure;
    }

    /** A failure to read is kept for the handler, which would have met it. */
    public static HeldBody read(InputStream source) {
        try {
            return new HeldBody(source, source.readNBytes(MOST_BYTES + 1), null);
        } catch (IOException e) {
            return new HeldBody(source, new byte[0], e);
        }
    }

    /** Returns null if it is too large or broken off. */
    public byte @Nullable [] whole() {
        return failure == null && !goesOn() ? start : null;
    }

    /** Whether the source may have more. */
    public boolean goesOn() {
        return start.length > MOST_BYTES;
    }

    /** Whether a read would be answered without the source. */
    public boolean hasUnread() {
        return failure != null || unread.available() > 0;
    }

    @Override
    public int read() throws IOException {
        return next().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return next().read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
        return next().available();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private InputStream next() throws IOException {
        if (failure != null) {
            throw failure;
        }
        return goesOn() && !hasUnread() ? source : unread;
    }
}
