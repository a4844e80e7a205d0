package dev.headgate.server.service;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.AdminServlet;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.http.RequestLimiter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;

/** A limiter and the ports on which it answers. */
public final class Service implements AutoCloseable {
    /** Where the dashboard and the admin API are. */
    public static final String DASHBOARD = "/headgate/";

    /** More than nginx takes from a client by default, with the target repeated in a header. */
    private static final int HEADER_BYTES = 64 * 1024;

    private static final int BACKLOG = 1024;
    /** Longer than gateways keep an idle connection, so that none sends a check into one that is closing. */
    private static final Duration IDLE = Duration.ofMinutes(5);

    private static final Duration IDLE_WHILE_STOPPING = Duration.ofMillis(100);
    private static final Duration LONGEST_DRAIN = Duration.ofSeconds(5);

    /**
     * Where to listen, and for whom. A port of 0 takes a free one.
     *
     * @param grpcPort null for no gRPC
     * @param token what callers outside loopback must send; null refuses them all
     */
    public record Options(
            InetAddress host,
            int port,
            @Nullable Integer grpcPort,
            @Nullable String token,
            Access admins,
            GrpcAccess grpcAccess) {
        public Options(InetAddress host, int port, @Nullable Integer grpcPort, @Nullable String token, Access admins) {
            this(host, port, grpcPort, token, admins, GrpcAccess.LOOPBACK);
        }
    }

    private final Server jetty = new Server();
    private final ServerConnector connector;
    private final Headgate headgate;
    private @Nullable GrpcListener grpc;

    private Service(Headgate headgate, Options options) {
        this.headgate = headgate;
        HttpConfiguration http = new HttpConfiguration();
        http.setRequestHeaderSize(HEADER_BYTES);
        http.setSendServerVersion(false);
        // Checks differ in most of their header values, and Jetty would keep and drop them for each connection.
        http.setHeaderCacheSize(0);
        // A selector decides the checks that it reads, so each core gets one.
        connector = new ServerConnector(
                jetty, 1, Math.min(64, Runtime.getRuntime().availableProcessors()), new HttpConnectionFactory(http));
        connector.setHost(options.host().getHostAddress());
        connector.setPort(options.port());
        connector.setAcceptQueueSize(BACKLOG);
        connector.setIdleTimeout(IDLE.toMillis());
        connector.setShutdownIdleTimeout(IDLE_WHILE_STOPPING.toMillis());
        jetty.addConnector(connector);
        jetty.setStopTimeout(LONGEST_DRAIN.toMillis());
    }

    /** Builds the limiter, joins its fleet, and only then listens. */
    public static Service start(Headgate.Builder limiter, Options options) throws Exception {
        CallerCheck callers = new CallerCheck(options.token());
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Service service = new Service(limiter.metrics(metrics).build(), options);
        try {
            service.listen(options, callers, metrics);
            return service;
        } catch (Exception e) {
            service.close();
            throw e;
        }
    }

    private void listen(Options options, CallerCheck callers, PrometheusMeterRegistry metrics) throws Exception {

        Supplier<Catalog> catalog = Catalog.following(headgate);
        ServletContextHandler admin = new ServletContextHandler(DASHBOARD.substring(0, DASHBOARD.length() - 1));
        admin.addServlet(new AdminServlet(headgate, options.admins()), "/*");
        jetty.setHandler(new Router(headgate, catalog, metrics, callers, admin));
        if (options.grpcPort() != null) {
            GrpcRefusals refusals = new GrpcRefusals(metrics);
            Engine engine = RequestLimiter.of(headgate.http()).engine();
            grpc = new GrpcListener(
                    new InetSocketAddress(options.host(), options.grpcPort()),
                    options.grpcAccess(),
                    new EnvoyService(
                            catalog,
                            new OwnLimits(engine.book()),
                            engine.events().sightings(),
                            refusals),
                    new GrpcGuard(callers, options.grpcAccess(), refusals));
        }
        jetty.start();
    }

    public Headgate headgate() {
        return headgate;
    }

    public int port() {
        return connector.getLocalPort();
    }

    public int grpcPort() {
        return Objects.requireNonNull(grpc, "gRPC is off").port();
    }

    /** Answers the calls in flight, for a bounded time, and then reports all usage and leaves the fleet. */
    @Override
    public void close() {
        try (headgate) {
            if (grpc != null) {
                grpc.drain();
            }
            try {
                jetty.stop();
            } finally {
                if (grpc != null) {
                    grpc.stop(LONGEST_DRAIN);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (Exception e) {
            System.getLogger(Service.class.getName()).log(Level.WARNING, "Some calls were cut off: " + e);
        }
    }
}
