package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.headgate.server.Wire.Answer;
import dev.headgate.server.service.Service;
import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GatewaysIT {
    private final Resources resources = new Resources();
    private final FakeClock clock = new FakeClock();
    private final Service limiter = resources.add(Servers.start(Manual.file("headgate.yaml"), clock));
    private final List<String> served = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        resources.close();
    }

    @ParameterizedTest(name = "{0}, failing open: {1}")
    @CsvSource({"NGINX,true", "NGINX,false", "TRAEFIK,true", "TRAEFIK,false", "CADDY,true", "CADDY,false"})
    void aClientGets429AndADeadLimiterFailsAsConfigured(Gateway gateway, boolean open) throws IOException {
        int port = start(gateway, open);
        for (int i = 0; i < 5; i++) {
            assertThat(Wire.post(port, "/login", "try " + i).body()).isEqualTo("POST /login try " + i);
        }
        clock.advance(Duration.ofSeconds(18));
        served.clear();

        Answer sixth = Wire.post(port, "/login", "");
        assertThat(sixth.status()).isEqualTo(429);
        assertThat(sixth.headers()).containsEntry("Retry-After", "42").containsEntry("RateLimit", "\"login\";r=0;t=42");
        Answer disguised = Wire.post(
                port,
                "/open/..//%6cogin?a=b",
                "",
                "X-Forwarded-For: 203.0.113.9",
                "X-Forwarded-Uri: /open",
                "X-Forwarded-Method: GET");
        assertThat(disguised.status()).isEqualTo(429);
        assertThat(served).isEmpty();
        assertThat(Wire.get(port, "/login").status()).isEqualTo(200);

        limiter.close();
        int expected = open ? 200 : gateway.closedStatus;
        served.clear();
        Poll.until(
                "the gateway answers " + expected,
                () -> Wire.post(port, "/login", "late").status() == expected);
        assertThat(served).isEqualTo(open ? List.of("POST /login late") : List.of());
    }

    @Test
    void nginxPassesOnTheQuotaAndNeverFailsOpenOnARequestThatTheLimiterCannotParse() throws IOException {
        int port = start(Gateway.NGINX, true);
        assertThat(Wire.get(port, "/api/orders").headers())
                .containsEntry("RateLimit", "\"per-address\";r=99;t=60")
                .doesNotContainKey("Retry-After");
        served.clear();

        assertThat(Wire.get(port, "/api/orders", "X-Odd: a\u0001b").status()).isGreaterThanOrEqualTo(400);
        assertThat(served).isEmpty();
    }

    private int start(Gateway gateway, boolean open) throws IOException {
        var site = new Gateway.Site(directory, open, limiter.port(), startBackend());
        Child child = resources.add(new Child(gateway.prepare(site), directory.resolve("log")));
        Poll.until(gateway + " serves", () -> {
            assertThat(child.isAlive()).as(child.output()).isTrue();
            assertThat(child.output()).doesNotContain("ERR");
            return Wire.get(site.port, "/").status() == 200;
        });
        return site.port;
    }

    private int startBackend() throws IOException {
        HttpServer backend = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        backend.createContext("/", exchange -> {
            String seen = exchange.getRequestMethod() + " " + exchange.getRequestURI() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            served.add(seen);
            exchange.sendResponseHeaders(200, seen.length());
            exchange.getResponseBody().write(seen.getBytes(UTF_8));
            exchange.close();
        });
        backend.start();
        resources.<AutoCloseable>add(() -> backend.stop(0));
        return backend.getAddress().getPort();
    }
}
