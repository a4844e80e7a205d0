package dev.headgate.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A long network path on loopback: a TCP proxy that holds every byte for half the round trip, in each direction.
 * Bytes are never early, and on an idle machine at most about 1 ms late. The TCP handshake is not delayed.
 * One thread serves all connections and sleeps until the next byte is due.
 */
public final class DelayProxy implements AutoCloseable {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final int port = Ports.free();
    private final Selector selector;
    private final ServerSocketChannel listener;
    private final List<DelayedPipe> pipes = new ArrayList<>();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(64 * 1024);
    private final CompletableFuture<Void> finished;
    private volatile int targetPort;
    private volatile long oneWayNanos;
    private volatile boolean cut;
    private volatile boolean closed;

    private DelayProxy(int targetPort, Duration roundTrip) throws IOException {
        this.targetPort = targetPort;
        setRoundTrip(roundTrip);
        selector = Selector.open();
        listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        finished = CompletableFuture.runAsync(this::serve, task -> {
            var thread = new Thread(task, "delay-proxy-" + port);
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Starts a proxy on a free loopback port, in front of another loopback port. */
    public static DelayProxy start(int targetPort, Duration roundTrip) {
        try {
            return new DelayProxy(targetPort, roundTrip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public String uri() {
        return "redis://" + Ports.LOOPBACK + ":" + port;
    }

    /** Applies to bytes sent from now on. */
    public void setRoundTrip(Duration roundTrip) {
        oneWayNanos = roundTrip.toNanos() / 2;
    }

    /** Leads new connections elsewhere and keeps the old ones, as a Kubernetes Service does. */
    public void retarget(int port) {
        targetPort = port;
    }

    /** Partitions the path silently: connections stay open, and nothing arrives until {@link #restore}. */
    public void cut() {
        cut = true;
    }

    /** Heals the path. What was sent meanwhile arrives late, as TCP would deliver it. */
    public void restore() {
        cut = false;
        selector.wakeup();
    }

    private void serve() {
        try (selector;
                listener) {
            while (!closed) {
                selector.select(this::onReady, cut ? 0 : deliver());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            pipes.forEach(DelayedPipe::close);
        }
    }

    /** Delivers what is due, and returns the milliseconds until more is, or 0 if nothing is on its way. */
    private long deliver() {
        long now = System.nanoTime();
        long waitNanos = Long.MAX_VALUE;
        for (DelayedPipe pipe : pipes) {
            waitNanos = Math.min(waitNanos, pipe.deliver(now));
        }
        pipes.removeIf(DelayedPipe::isClosed);
        return waitNanos == Long.MAX_VALUE ? 0 : waitNanos / NANOS_PER_MILLI + 1;
    }

    private void onReady(SelectionKey key) {
        if (key.attachment() instanceof DelayedPipe pipe) {
            pipe.receive(buffer, System.nanoTime() + oneWayNanos);
            return;
        }
        try {
            SocketChannel client = listener.accept();
            if (client != null) {
                connect(client);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void connect(SocketChannel client) throws IOException {
        SocketChannel server;
        try {
            server = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort));
        } catch (IOException targetIsDown) {
            client.close();
            return;
        }
        pipes.add(new DelayedPipe(client, server, selector));
        pipes.add(new DelayedPipe(server, client, selector));
    }

    @Override
    public void close() {
        closed = true;
        selector.wakeup();
        finished.join();
    }
}
