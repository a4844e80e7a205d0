package dev.headgate.admin;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.headgate.Headgate;
import dev.headgate.servlet.RateLimitFilter;
import dev.headgate.time.Clock;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;

/** A node on a real Jetty: the filter in front of /app, and the admin servlet at /headgate. */
final class Site implements AutoCloseable {
    static final String EDITOR = "editor-token-for-tests";
    static final String VIEWER = "viewer-token-for-tests";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final Headgate headgate;
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    Site(String yaml) {
        this(yaml, context -> {});
    }

    Site(String yaml, Consumer<ServletContextHandler> more) {
        this(yaml, (context, limiter) -> more.accept(context));
    }

    Site(String yaml, BiConsumer<ServletContextHandler, Headgate> more) {
        this(yaml, Clock.system(), more);
    }

    Site(String yaml, Clock clock, BiConsumer<ServletContextHandler, Headgate> more) {
        headgate = Headgate.builder()
                .configText(yaml)
                .clock(clock)
                .limitFrom("contract", key -> null)
                .listener(event -> {})
                .metrics(metrics)
                .build();
        var context = new ServletContextHandler();
        context.addFilter(new RateLimitFilter(headgate), "/app/*", EnumSet.of(DispatcherType.REQUEST));
        context.addServlet(new Application(), "/app/*");
        Access access = Access.none().token("erin", Role.EDITOR, EDITOR).token("victor", Role.VIEWER, VIEWER);
        context.addServlet(new AdminServlet(headgate, access), "/headgate/*");
        more.accept(context, headgate);
        server.setHandler(context);
        LifeCycle.start(server);
    }

    private static final class Application extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            response.setStatus(200);
        }
    }

    URI uri(String path) {
        return server.getURI().resolve(path);
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(uri(path)).timeout(Duration.ofMinutes(1));
    }

    HttpRequest.Builder api(String token, String path) {
        return request("/headgate/api/" + path).header("Authorization", "Bearer " + token);
    }

    static HttpRequest.Builder withJson(HttpRequest.Builder request, String body) {
        return request.header("Content-Type", "application/json").POST(BodyPublishers.ofString(body));
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
    }

    /** The status of a request to the application. */
    int visit(String user) {
        return send(request("/app/").header("X-User", user)).statusCode();
    }

    JsonElement get(String path) {
        return succeeded(send(api(VIEWER, path)));
    }

    JsonElement post(String path, Map<String, ?> body) {
        return succeeded(attempt(path, body));
    }

    HttpResponse<String> attempt(String path, Map<String, ?> body) {
        return send(withJson(api(EDITOR, path), new Gson().toJson(body)));
    }

    private static JsonElement succeeded(HttpResponse<String> response) {
        if (response.statusCode() != 200) {
            throw new AssertionError(response + ": " + response.body());
        }
        return JsonParser.parseString(response.body());
    }

    @Override
    public void close() {
        LifeCycle.stop(server);
        headgate.close();
    }
}
