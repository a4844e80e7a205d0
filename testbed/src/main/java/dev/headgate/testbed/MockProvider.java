package dev.headgate.testbed;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Somebody else's API, on loopback. {@code /ok} answers, {@code /stream} answers with no length, {@code /hang-up} does not
 * answer, and {@code /busy} says 429 with the request's {@code X-Retry-After} as its {@code Retry-After}.
 */
public final class MockProvider implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Long> arrivals = new ConcurrentLinkedQueue<>();
    private volatile long pausedUntil = System.nanoTime();

    public MockProvider() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
    }

    public String uri() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
    }

    /** When each call came, by {@link System#nanoTime}. */
    public List<Long> arrivals() {
        return arrivals.stream().sorted().toList();
    }

    /** Answers every call with 429 until that time. */
    public void pauseUntil(long nanoTime) {
        pausedUntil = nanoTime;
    }

    private void answer(HttpExchange call) throws IOException {
        long now = System.nanoTime();
        arrivals.add(now);
        String path = call.getRequestURI().getPath();
        long paused = pausedUntil - now;
        try (call) {
            if (paused > 0 || path.equals("/busy")) {
                String wait = paused > 0
                        ? String.valueOf((paused - 1) / 1_000_000_000 + 1)
                        : call.getRequestHeaders().getFirst("X-Retry-After");
                if (wait != null) {
                    call.getResponseHeaders().set("Retry-After", wait);
                }
                call.sendResponseHeaders(429, -1);
            } else if (!path.equals("/hang-up")) {
                call.getResponseHeaders().set("Content-Type", "text/plain");
                call.sendResponseHeaders(200, path.equals("/stream") ? 0 : 2);
                call.getResponseBody().write(new byte[] {'o', 'k'});
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
