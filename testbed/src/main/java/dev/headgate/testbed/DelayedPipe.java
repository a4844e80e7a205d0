package dev.headgate.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;

/** One direction of a proxied connection. Only the proxy's thread touches it. */
final class DelayedPipe {
    /** Past this many bytes in flight the sender is made to wait, as by a full TCP window. */
    private static final int WINDOW_BYTES = 16 << 20;

    /** An empty chunk marks the end of the stream, which travels no faster than the bytes before it. */
    private record Chunk(ByteBuffer bytes, long dueNanos) {}

    private final SocketChannel from;
    private final SocketChannel to;
    private final SelectionKey key;
    private final Queue<Chunk> inFlight = new ArrayDeque<>();
    private int inFlightBytes;
    private boolean ended;

    DelayedPipe(SocketChannel from, SocketChannel to, Selector selector) throws IOException {
        this.from = from;
        this.to = to;
        from.setOption(StandardSocketOptions.TCP_NODELAY, true);
        key = from.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    void receive(ByteBuffer buffer, long dueNanos) {
        try {
            ended = from.read(buffer.clear()) < 0;
        } catch (IOException reset) {
            ended = true;
        }
        int count = buffer.flip().remaining();
        if (ended || count > 0) {
            inFlight.add(new Chunk(ByteBuffer.allocate(count).put(buffer).flip(), dueNanos));
            inFlightBytes += count;
            updateInterest();
        }
    }

    /** Writes what is due, and returns the nanoseconds until it should be called again. */
    long deliver(long nowNanos) {
        for (Chunk chunk = inFlight.peek(); chunk != null && !isClosed(); chunk = inFlight.peek()) {
            if (chunk.dueNanos - nowNanos > 0) {
                return chunk.dueNanos - nowNanos;
            }
            if (chunk.bytes.capacity() == 0 || !write(chunk.bytes)) {
                close();
            } else if (chunk.bytes.hasRemaining()) {
                return 0;
            } else {
                inFlight.remove();
                inFlightBytes -= chunk.bytes.capacity();
                updateInterest();
            }
        }
        return Long.MAX_VALUE;
    }

    private boolean write(ByteBuffer bytes) {
        try {
            to.write(bytes);
            return true;
        } catch (IOException reset) {
            return false;
        }
    }

    private void updateInterest() {
        key.interestOps(ended || inFlightBytes >= WINDOW_BYTES ? 0 : SelectionKey.OP_READ);
    }

    boolean isClosed() {
        return !from.isOpen();
    }

    void close() {
        try (from) {
            to.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
