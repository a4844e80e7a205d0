package dev.headgate.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Sends requests at a fixed rate. Each is timed from when it was due, so a stall counts for all that it holds up. */
final class Pacer {
    private static final int CONNECTIONS = 8;
    private static final long LEAD_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private Pacer() {}

    /** Returns each request's time in milliseconds. The answers must be 200, with no body. */
    static double[] run(int port, List<String> requests, double perSecond, int seconds) throws Exception {
        List<byte[]> bytes =
                requests.stream().map(text -> text.getBytes(US_ASCII)).toList();
        double[] millis = new double[(int) (perSecond * seconds)];
        ExecutorService threads = Executors.newFixedThreadPool(CONNECTIONS);
        try {
            long start = System.nanoTime() + LEAD_NANOS;
            List<Future<?>> senders = new ArrayList<>();
            for (int connection = 0; connection < CONNECTIONS; connection++) {
                int first = connection;
                senders.add(threads.submit(() -> {
                    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                        socket.setTcpNoDelay(true);
                        byte[] answer = new byte[1024];
                        for (int i = first; i < millis.length; i += CONNECTIONS) {
                            long due = start + (long) (i * 1e9 / perSecond);
                            while (System.nanoTime() < due) {
                                LockSupport.parkNanos(due - System.nanoTime());
                            }
                            exchange(socket, bytes.get(i % bytes.size()), answer);
                            millis[i] = (System.nanoTime() - due) / 1e6;
                        }
                    }
                    return null;
                }));
            }
            for (Future<?> sender : senders) {
                sender.get();
            }
            return millis;
        } finally {
            threads.shutdownNow();
        }
    }

    private static void exchange(Socket socket, byte[] request, byte[] answer) throws IOException {
        socket.getOutputStream().write(request);
        int length = 0;
        while (length < 4 || answer[length - 1] != '\n' || answer[length - 3] != '\n') {
            int read = socket.getInputStream().read(answer, length, answer.length - length);
            if (read <= 0) {
                throw new IOException("The answer broke off");
            }
            length += read;
        }
        if (answer["HTTP/1.1 ".length()] != '2') {
            throw new IOException(new String(answer, 0, length, US_ASCII));
        }
    }
}
