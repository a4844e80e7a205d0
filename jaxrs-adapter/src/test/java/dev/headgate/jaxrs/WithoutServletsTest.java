package dev.headgate.jaxrs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.RateLimit;
import dev.headgate.rule.Rule;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import org.glassfish.jersey.jdkhttp.JdkHttpHandlerContainerProvider;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.Test;

/** Jersey on the JDK's own server, which has one thread, with no Servlet API on the class path. */
public class WithoutServletsTest {
    @Path("/")
    public static class Resource {
        @GET
        @Path("limited")
        @RateLimit(limit = 1, per = "1h")
        public String limited() {
            return "a";
        }

        @GET
        @Path("completion")
        @RateLimit(limit = 1000, per = "1h", cost = 100)
        public void completion(@Context Configuration configuration) {
            RateLimitFeature.decision(configuration).settle(950);
        }

        @GET
        @Path("permit")
        @RateLimit(name = "permit", limit = 1, algorithm = Algorithm.CONCURRENCY)
        public String permit() {
            return "a";
        }

        @GET
        @Path("failing")
        @RateLimit(name = "permit", limit = 1, algorithm = Algorithm.CONCURRENCY)
        public String failing() {
            throw new IllegalStateException("thrown on purpose");
        }
    }

    @Test
    void annotationsAreEnforcedAndPermitsComeBack() throws IOException {
        assertThat(getClass().getResource("/jakarta/servlet/ServletContext.class"))
                .isNull();

        assertThat(statuses(new ResourceConfig(Resource.class), "limited", "limited", "permit", "failing", "permit"))
                .containsExactly(200, 429, 200, 500, 200);
    }

    @Test
    void aResourceReachesItsDecision() throws IOException {
        assertThat(statuses(new ResourceConfig(Resource.class), "completion", "completion"))
                .containsExactly(204, 429);
    }

    @Test
    void anApplicationThatAlsoRegistersTheFeatureIsChargedOnceByItsOwnLimiter() throws IOException {
        Rule rule = Rule.named("path").limit(2).per("1h").paths("/permit").build();
        try (Headgate headgate = Headgate.builder().rule(rule).build()) {
            ResourceConfig application = new ResourceConfig(Resource.class)
                    .register(new RateLimitFeature())
                    .property(Deployment.ATTRIBUTE, headgate);

            assertThat(statuses(application, "permit", "permit;a=b", "permit/")).containsExactly(200, 200, 429);
        }
    }

    private static List<Integer> statuses(ResourceConfig application, String... paths) throws IOException {
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.createContext(
                "/", new JdkHttpHandlerContainerProvider().createContainer(HttpHandler.class, application));
        server.start();
        try (Client client = ClientBuilder.newClient()) {
            String root = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
            return Arrays.stream(paths)
                    .map(path -> {
                        try (Response response =
                                client.target(root + path).request().get()) {
                            return response.getStatus();
                        }
                    })
                    .toList();
        } finally {
            server.stop(0);
        }
    }
}
