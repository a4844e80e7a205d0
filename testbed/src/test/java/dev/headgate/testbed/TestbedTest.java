package dev.headgate.testbed;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class TestbedTest {
    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @Test
    void aRestartedServerIsEmpty() {
        assertThat(redis.command("SET", "a", "1")).isEqualTo("OK");
        redis.restart();
        assertThat(redis.command("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aBadDirectiveIsReported() {
        assertThatThrownBy(() -> RedisServer.start("colour blue")).hasMessageContaining("colour blue");
    }

    @Test
    void aFrozenServerAnswersOnlyOnceThawed() throws IOException {
        assertSilentBetween(redis.port(), redis::freeze, redis::thaw);
    }

    @Test
    void aCutPathDeliversOnlyOnceRestored() throws IOException {
        try (var proxy = DelayProxy.start(redis.port(), Duration.ZERO)) {
            assertSilentBetween(proxy.port(), proxy::cut, proxy::restore);
        }
    }

    @Test
    void theProxyDeliversLargeMessagesWholeAndNeverEarly() throws IOException {
        String text = "0123456789".repeat(500_000);
        String bulk = "$" + text.length() + "\r\n" + text + "\r\n";
        try (var proxy = DelayProxy.start(redis.port(), Duration.ofMillis(100));
                var socket = connect(proxy.port())) {
            long start = System.nanoTime();
            send(socket, "*2\r\n$4\r\nECHO\r\n" + bulk);
            assertThat(receive(socket, bulk.length()).equals(bulk)).isTrue();
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(100));
            redis.kill();
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    private static void assertSilentBetween(int port, Runnable fault, Runnable repair) throws IOException {
        try (var socket = connect(port)) {
            fault.run();
            send(socket, "PING\r\n");
            socket.setSoTimeout(200);
            assertThatThrownBy(() -> receive(socket, 1)).isInstanceOf(SocketTimeoutException.class);
            repair.run();
            socket.setSoTimeout(60_000);
            assertThat(receive(socket, 5)).isEqualTo("+PONG");
        }
    }

    private static Socket connect(int port) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), port);
    }

    private static void send(Socket socket, String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
    }

    private static String receive(Socket socket, int length) throws IOException {
        return new String(socket.getInputStream().readNBytes(length), US_ASCII);
    }
}
