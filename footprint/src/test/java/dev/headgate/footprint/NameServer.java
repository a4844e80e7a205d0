package dev.headgate.footprint;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/** A DNS server on loopback, for which every name is 127.0.0.1. */
final class NameServer implements AutoCloseable {
    private static final int HEADER_BYTES = 12;
    private static final short TYPE_A = 1;

    final AtomicInteger answers = new AtomicInteger();
    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    NameServer() throws IOException {
        new Thread(this::serve).start();
    }

    int port() {
        return socket.getLocalPort();
    }

    private void serve() {
        try {
            while (true) {
                var packet = new DatagramPacket(new byte[1024], 512);
                socket.receive(packet);
                packet.setLength(answer(ByteBuffer.wrap(packet.getData())));
                socket.send(packet);
            }
        } catch (IOException closed) {
            socket.close();
        }
    }

    /** Turns the query into its answer, and returns the length. */
    private int answer(ByteBuffer message) {
        int end = HEADER_BYTES;
        while (message.get(end) != 0) {
            end += message.get(end) + 1;
        }
        boolean ipv4 = message.getShort(end + 1) == TYPE_A;
        message.putShort(2, (short) 0x8180).putShort(6, (short) (ipv4 ? 1 : 0)).putInt(8, 0);
        message.position(end + 5);
        if (ipv4) {
            // A pointer to the question's name, type A, class IN, a minute to live, and four bytes of address.
            message.putShort((short) 0xC00C)
                    .putShort(TYPE_A)
                    .putShort((short) 1)
                    .putInt(60);
            message.putShort((short) 4).put(new byte[] {127, 0, 0, 1});
            answers.incrementAndGet();
        }
        return message.position();
    }

    @Override
    public void close() {
        socket.close();
    }
}
