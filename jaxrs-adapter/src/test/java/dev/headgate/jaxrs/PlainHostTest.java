package dev.headgate.jaxrs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpHandler;
import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.live.Governance;
import dev.headgate.live.Signature;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.FakeClock;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.InternalServerErrorException;
import jakarta.ws.rs.Path;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.glassfish.grizzly.http.server.HttpServer;
import org.glassfish.jersey.grizzly2.httpserver.GrizzlyHttpServerFactory;
import org.glassfish.jersey.jdkhttp.JdkHttpHandlerContainerProvider;
import org.glassfish.jersey.jetty.JettyHttpContainerProvider;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jersey on three servers without servlets, all on one class path. The JDK's does not tell the client's address. */
public class PlainHostTest {
    private static final String NO_ADDRESS = "does not tell the client's address";

    @Path("/")
    public static class ByAddress {
        @GET
        @RateLimit(limit = 1, per = "1h", by = By.IP, exempt = @RateLimit.Exempt(ranges = "127.0.0.9"))
        public void get() {}
    }

    @Path("/")
    public static class ForAll {
        @GET
        @RateLimit(name = "all", limit = 1, per = "1h")
        public void get() {}
    }

    @Path("/")
    public static class Broken {
        @GET
        @RateLimit(name = "db", algorithm = Algorithm.ADAPTIVE)
        public void get() {
            throw new InternalServerErrorException();
        }
    }

    @Test
    void aResourceThatKeepsThrowingClosesItsAdaptiveRule() throws IOException {
        try (Headgate headgate =
                Headgate.builder().withoutConfig().clock(new FakeClock()).build()) {
            HttpServer server = GrizzlyHttpServerFactory.createHttpServer(
                    URI.create("http://127.0.0.1:0/"),
                    new ResourceConfig(Broken.class).property(Deployment.ATTRIBUTE, headgate));
            try {
                int[] clients = IntStream.generate(() -> 1).limit(40).toArray();
                assertThat(statuses(server.getListeners().iterator().next().getPort(), clients))
                        .startsWith(" 500")
                        .endsWith(" 503");
            } finally {
                server.shutdownNow();
            }
        }
    }

    @Test
    void onGrizzlyEachClientHasItsOwnAddress() throws IOException {
        HttpServer server = GrizzlyHttpServerFactory.createHttpServer(
                URI.create("http://127.0.0.1:0/"), new ResourceConfig(ByAddress.class));
        try {
            assertClientsAreApart(server.getListeners().iterator().next().getPort());
        } finally {
            server.shutdownNow();
        }
    }

    @Test
    void onJettyEachClientHasItsOwnAddress() throws Exception {
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(
                new JettyHttpContainerProvider().createContainer(Handler.class, new ResourceConfig(ByAddress.class)));
        server.start();
        try {
            assertClientsAreApart(server.getURI().getPort());
        } finally {
            server.stop();
        }
    }

    @Test
    void aBlockedRangeIsRefusedAndSpendsNothing(@TempDir File history) throws IOException {
        try (Headgate headgate =
                Headgate.builder().configText("history: " + history).build()) {
            HttpServer server = GrizzlyHttpServerFactory.createHttpServer(
                    URI.create("http://127.0.0.1:0/"),
                    new ResourceConfig(ForAll.class).property(Deployment.ATTRIBUTE, headgate));
            try {
                headgate.operations()
                        .governance()
                        .blockRanges(new Signature("ada", "a test"), List.of("127.0.0.2/31"), Duration.ofHours(1));

                assertThat(statuses(server.getListeners().iterator().next().getPort(), 2, 3, 4))
                        .isEqualTo(" 429 429 204");
            } finally {
                server.shutdownNow();
            }
        }
    }

    @Test
    void withNoAddressAnAnnotationByIpStopsStartUp() {
        assertThatThrownBy(() -> startOnJdk(new ResourceConfig(ByAddress.class)))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll("ByAddress.get", NO_ADDRESS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { name: site, paths: [/*], limit: 1, per: 1h, by: [user, ip] }                 | by
            { name: site, paths: [/*], limit: 1, per: 1h, exempt: { ranges: 10.0.0.0/8 } } | exempt.ranges
            { name: all, exempt: { ranges: 10.0.0.0/8 } }                                  | exempt.ranges
            { name: site, paths: [/*], limit: 1, per: 1h, by: ['ip:24/48'] }               | by
            { name: site, paths: [/*], limit: 1, per: 1h, when: { ranges: 10.0.0.0/8 } }   | when
            { name: site, paths: [/*], limit: 1, per: 1h, unless: { ranges: 10.0.0.0/8 } } | unless
            """)
    void withNoAddressARuleThatNeedsOneStopsStartUpAndCannotBePublished(String rule, String field) {
        String rules = "rules: [" + rule + "]";
        try (Headgate headgate = Headgate.builder().configText(rules).build()) {
            assertThatThrownBy(() -> startOnJdk(headgate)).hasMessageContainingAll("line 1", field + ":", NO_ADDRESS);
        }
        try (Headgate headgate = Headgate.builder().withoutConfig().build()) {
            startOnJdk(headgate);
            Governance governance = headgate.operations().governance();

            assertThatThrownBy(() -> governance.publish(new Signature("ada", "a test"), 0, rules, 100, null))
                    .hasMessageContainingAll(field + ":", NO_ADDRESS);
            assertThat(governance.latest().version()).isZero();
        }
    }

    @Test
    void withNoAddressTheApplicationMaySupplyOneOrCallSuchARuleItself() {
        String rule = "rules: [{ name: site, limit: 1, per: 1h, by: [ip] %s }]";
        try (Headgate direct = Headgate.builder().configText(rule.formatted("")).build()) {
            startOnJdk(direct);
            assertThat(direct.tryAcquire("site", "10.0.0.1").allowed()).isTrue();
        }
        try (Headgate supplying = Headgate.builder()
                .configText(rule.formatted(", paths: [/*]"))
                .dimension("ip", request -> request.header("X-Client"))
                .build()) {
            startOnJdk(supplying);
            assertThat(supplying.rules().all()).hasSize(2);
        }
    }

    private static void startOnJdk(Headgate headgate) {
        startOnJdk(new ResourceConfig(ForAll.class).property(Deployment.ATTRIBUTE, headgate));
    }

    private static void startOnJdk(ResourceConfig application) {
        new JdkHttpHandlerContainerProvider().createContainer(HttpHandler.class, application);
    }

    private static void assertClientsAreApart(int port) throws IOException {
        assertThat(statuses(port, 2, 2, 3, 3, 9, 9)).isEqualTo(" 204 429 204 429 204 204");
    }

    private static String statuses(int port, int... clients) throws IOException {
        StringBuilder statuses = new StringBuilder();
        for (int client : clients) {
            InetAddress source = InetAddress.getByName("127.0.0." + client);
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port, source, 0)) {
                socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
                statuses.append(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(8));
            }
        }
        return statuses.toString();
    }
}
