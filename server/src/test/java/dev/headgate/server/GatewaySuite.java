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
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the recipe of every gateway must do, behind a load balancer that passes its clients' headers on. */
abstract class GatewaySuite {
    static final String ADA = "127.0.0.11";
    static final String BOB = "127.0.0.12";

    private static final String BY_HOST =
            "  - {name: shop, paths: [/cart], when: {hosts: [127.0.0.1]}, limit: 0, per: 1m}\n";
    private static final String BALANCER = """
            server {
                listen 127.0.0.1:8000;
                location / {
                    proxy_bind 192.0.2.10;
                    proxy_set_header Host $host;
                    proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                    proxy_pass http://127.0.0.1:3000;
                }
            }
            """;

    final List<String> served = new CopyOnWriteArrayList<>();

    private final Gateway gateway;
    private final Resources resources = new Resources();
    private final FakeClock clock = new FakeClock();
    private final Service limiter =
            resources.add(Servers.start(Gateway.onLoopback(Manual.file("headgate.yaml")) + BY_HOST, clock));

    GatewaySuite(Gateway gateway) {
        this.gateway = gateway;
    }

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        resources.close();
    }

    @ParameterizedTest(name = "failing open: {0}")
    @ValueSource(booleans = {true, false})
    void eachClientGetsItsOwn429WhateverItClaimsAndADeadLimiterFailsAsConfigured(boolean open) throws IOException {
        Gateway.Site site = site(open);
        int direct = run(site, gateway.prepare(site));
        int port = balance(direct);
        for (int i = 0; i < 5; i++) {
            assertThat(Wire.sendFrom(ADA, port, "POST /login", "try " + i).body())
                    .isEqualTo("POST /login try " + i);
        }
        clock.advance(Duration.ofSeconds(18));
        served.clear();

        Answer sixth = Wire.sendFrom(ADA, port, "POST /login", "");
        assertThat(sixth.status()).isEqualTo(429);
        assertThat(sixth.headers()).containsEntry("Retry-After", "42").containsEntry("RateLimit", "\"login\";r=0;t=42");
        String[] claims = {
            "X-Forwarded-For: 203.0.113.9",
            "X-Forwarded-Uri: /open",
            "X-Forwarded-Method: GET",
            "X-Forwarded-Host: other.example"
        };
        for (int way : List.of(port, direct)) {
            assertThat(Wire.sendFrom(ADA, way, "POST /open/..//%6cogin?a=b", "", claims)
                            .status())
                    .isEqualTo(429);
            assertThat(Wire.sendFrom(ADA, way, "GET /cart", "", claims).status())
                    .isEqualTo(429);
        }
        assertThat(served).isEmpty();
        assertThat(Wire.sendFrom(ADA, port, "GET /login", "").status()).isEqualTo(200);
        assertThat(Wire.sendFrom(BOB, port, "POST /login", "").status()).isEqualTo(200);
        assertThat(IntStream.range(0, 4)
                        .map(i -> Wire.sendFrom(BOB, port, "GET /reports/1", "", "X-User: u" + i)
                                .status()))
                .containsExactly(200, 200, 200, 429);

        limiter.close();
        int expected = open ? 200 : gateway.closedStatus;
        served.clear();
        Poll.until(
                "the gateway answers " + expected,
                () -> Wire.post(port, "/login", "late").status() == expected);
        assertThat(served).isEqualTo(open ? List.of("POST /login late") : List.of());
    }

    Gateway.Site site(boolean open) throws IOException {
        return new Gateway.Site(directory, open, limiter.port(), startBackend());
    }

    /** Starts the load balancer in front of a port, and returns its own. */
    int balance(int port) throws IOException {
        var site = new Gateway.Site(Files.createDirectory(directory.resolve("balancer")), true, limiter.port(), port);
        return run(site, Gateway.nginx(site, BALANCER));
    }

    int run(Gateway.Site site, List<String> command) {
        Child child = resources.add(new Child(command, site.directory.resolve("log")));
        Poll.until(command + " serves", () -> {
            assertThat(child.isAlive()).as(child.output()).isTrue();
            assertThat(child.output()).doesNotContain("ERR");
            return Wire.get(site.port, "/", "Cookie: session=operator").status() == 200;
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
        // It is the authentication too.
        backend.createContext("/auth", exchange -> {
            String session = exchange.getRequestHeaders().getFirst("Cookie");
            if (session != null) {
                exchange.getResponseHeaders().add("X-User", session.substring("session=".length()));
            }
            exchange.sendResponseHeaders(session == null ? 401 : session.endsWith("eve") ? 403 : 204, -1);
            exchange.close();
        });
        backend.start();
        resources.<AutoCloseable>add(() -> backend.stop(0));
        return backend.getAddress().getPort();
    }
}
