package dev.headgate.testbed;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds free loopback ports. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    // Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
    private static final int FIRST = 10_000;
    private static final int COUNT = 20_000;
    private static final int BUS_OFFSET = 10_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port that nothing listens on, and that recent calls have not returned. */
    public static int free() {
        for (int tries = 0; tries < COUNT; tries++) {
            int port = FIRST + NEXT.getAndIncrement() % COUNT;
            if (isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("No free port on " + LOOPBACK);
    }

    /** A port for a node of a cluster, whose bus Redis 6 always puts 10,000 higher. */
    static int freeWithBus() {
        int port;
        do {
            port = FIRST + free() % BUS_OFFSET;
        } while (!isFree(port) || !isFree(port + BUS_OFFSET));
        return port;
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
