package dev.headgate.containers.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.testbed.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A request to a server on loopback, sent byte for byte as written, which an HTTP client would not do.
 *
 * @param port 0 for the embedded container's
 * @param source the loopback address that it is sent from
 */
public record Call(int port, String source, String method, String target, String headers, String body) {
    /** Helidon closes a connection only once the client has, whatever the request says. */
    private static final boolean KEEPS_CONNECTIONS = "helidon".equals(System.getProperty("container"));

    public record Answer(int status, List<String> lines, String body) {
        public List<String> headers(String name) {
            return lines.stream()
                    .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
                    .map(line -> line.substring(name.length() + 1).strip())
                    .toList();
        }

        /** All lines of the header, joined. */
        public String header(String name) {
            return String.join(", ", headers(name));
        }
    }

    /** A request that has been sent, and whose answer has not been read. */
    public record Open(Socket socket) {
        public Answer answer() {
            try (socket) {
                if (KEEPS_CONNECTIONS) {
                    socket.shutdownOutput();
                }
                String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
                return new Answer(
                        Integer.parseInt(parts[0].substring(9, 12)),
                        parts[0].lines().toList(),
                        parts[1]);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public boolean isAnswered() {
            try {
                return socket.getInputStream().available() > 0;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public void hangUp() throws IOException {
            socket.setSoLinger(true, 0);
            socket.close();
        }
    }

    public static Call get(String target) {
        return of("GET", target);
    }

    public static Call of(String method, String target) {
        return new Call(0, Ports.LOOPBACK, method, target, "", "");
    }

    public Call on(int serverPort) {
        return new Call(serverPort, source, method, target, headers, body);
    }

    public Call as(String otherMethod) {
        return new Call(port, source, otherMethod, target, headers, body);
    }

    /** Connects from another address of 127.0.0.0/8. */
    public Call via(String address) {
        return new Call(port, address, method, target, headers, body);
    }

    public Call with(String header, String value) {
        return new Call(port, source, method, target, headers + header + ": " + value + "\r\n", body);
    }

    /** The test applications trust loopback as a proxy. */
    public Call from(String address) {
        return with("X-Forwarded-For", address);
    }

    public Call form(String fields) {
        return entity("application/x-www-form-urlencoded", fields);
    }

    public Call entity(String type, String text) {
        return new Call(port, source, method, target, headers, text)
                .with("Content-Type", type)
                .with("Content-Length", Integer.toString(text.length()));
    }

    public Open open() {
        try {
            Socket socket = new Socket(
                    InetAddress.getLoopbackAddress(),
                    port != 0 ? port : EmbeddedContainer.running().port(),
                    InetAddress.getByName(source),
                    0);
            socket.setSoTimeout(60_000);
            String head = method + " " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headers;
            socket.getOutputStream().write((head + "\r\n" + body).getBytes(UTF_8));
            return new Open(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Answer send() {
        return open().answer();
    }

    public int status() {
        return send().status();
    }

    public List<Integer> statuses(int times) {
        return IntStream.range(0, times).mapToObj(i -> status()).toList();
    }

    public List<Open> openAll(int times) {
        return IntStream.range(0, times).mapToObj(i -> open()).toList();
    }
}
