package dev.headgate.server;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.health.Health;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.server.service.RemoteLookup;
import dev.headgate.server.service.Service;
import dev.headgate.server.text.Columns;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        header = "Answers gateways and other programs, until it is stopped.",
        description = {
            "HTTP: /check (Traefik, Caddy), /check/nginx, /v1/acquire, /v1/release, /health, /metrics, /headgate/.",
            "The dashboard's tokens are in $" + Access.TOKENS_VARIABLE + ", as name:viewer:secret or"
                    + " name:editor:secret. On loopback, one is made up if there is none.",
            ""
        })
@SuppressWarnings("NullAway.Init")
final class ServeCommand extends Subcommand {
    private static final String TOKEN_VARIABLE = "HEADGATE_TOKEN";
    private static final String LOOKUP_VARIABLE = "HEADGATE_LOOKUP_TOKEN";
    private static final int HIGHEST_PORT = 65_535;

    @Option(names = "--config", paramLabel = "FILE", description = "The headgate.yaml. Default: $HEADGATE_CONFIG.")
    private @Nullable String config;

    @Option(names = "--port", paramLabel = "N", description = "The HTTP port; 0 takes a free one. Default: 8080.")
    private int port = 8080;

    @Option(names = "--grpc-port", paramLabel = "N", description = "Serves Envoy's RateLimitService on this port.")
    private @Nullable Integer grpcPort;

    @Mixin
    private GrpcOptions grpc;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            defaultValue = "127.0.0.1",
            description = "The address to listen on. Default: 127.0.0.1.")
    private InetAddress host;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds the token that callers outside loopback need. Default: the value of $" + TOKEN_VARIABLE
                    + ".")
    private @Nullable Path tokenFile;

    @Option(
            names = "--events",
            paramLabel = "KIND",
            split = ",",
            description = "Prints these as JSON Lines: " + EventLines.KINDS + ".")
    private @Nullable List<String> events;

    @Option(
            names = "--lookup",
            paramLabel = "NAME=URL",
            description = "Where to post a key for the limitFrom or anchor of this name, with the token in $"
                    + LOOKUP_VARIABLE + ". The answer is 200 and a number, or 204.")
    private Map<String, URI> lookups = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    @Override
    void run() throws Exception {
        checkPort("--port", port);
        checkPort("--grpc-port", grpcPort);
        String token = secret(tokenFile, TOKEN_VARIABLE);
        Access admins = Access.none().tokens(System.getenv(Access.TOKENS_VARIABLE));
        String madeUp = admins.isEmpty() && host.isLoopbackAddress() ? Access.generateToken() : null;
        if (madeUp != null) {
            admins = admins.token("operator", Role.EDITOR, madeUp);
        }
        Service service = start(new Service.Options(host, port, grpcPort, token, admins, grpc.access()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(service), "headgate-stop"));

        warnOfCaveats(service.headgate().settings(), service.headgate().rules().all());
        if (service.headgate().rules().all().isEmpty()) {
            err().println("warning: there are no rules, so nothing is limited; name a file with --config");
        }
        if (token == null && !host.isLoopbackAddress()) {
            err().println("warning: with no " + TOKEN_VARIABLE + ", "
                    + (grpc.admitsOthers() ? "/v1 and /metrics" : "/v1, /metrics and gRPC")
                    + " answer only on loopback");
        }
        announce(service, madeUp);
        new CountDownLatch(1).await();
    }

    private Service start(Service.Options options) throws Exception {
        Headgate.Builder limiter = Headgate.builder().config(config);
        RemoteLookup.register(limiter, lookups, secret(null, LOOKUP_VARIABLE));
        if (events != null) {
            limiter.listener(new EventLines(events, out()));
        }
        try {
            return Service.start(limiter, options);
        } catch (IOException e) {
            String cause = e.getCause() == null ? "" : ": " + e.getCause().getMessage();
            throw new Failure(Failure.FAILED, e.getMessage() + cause + "; see --port, --grpc-port and --host");
        }
    }

    private void announce(Service service, @Nullable String adminToken) {
        String name = host instanceof Inet6Address ? "[" + host.getHostAddress() + "]" : host.getHostAddress();
        String url = "http://" + name + ":" + service.port();
        out().println("Headgate is listening on " + url + "\n  gRPC: "
                + (grpcPort == null ? "off; see --grpc-port" : name + ":" + service.grpcPort())
                + "\n  Dashboard: " + url + Service.DASHBOARD
                + (adminToken == null ? "" : "#token=" + adminToken + "\n  Admin token: " + adminToken));
    }

    /** Prints, because logging has shut down by now. */
    private void stop(Service service) {
        Health.State state = service.headgate().health().state();
        service.close();
        Columns usage = new Columns("rule", "allowed", "rejected");
        RequestLimiter.of(service.headgate().http())
                .engine()
                .rules()
                .tallies()
                .forEach(tally -> usage.row(tally.rule(), tally.allowed(), tally.count(Tally.Event.REJECTED)));
        boolean cutOff = state == Health.State.JOINING || state == Health.State.DISCONNECTED;
        out().println(cutOff ? "Headgate has stopped, with Redis out of reach." : "Headgate has stopped.");
        usage.print(out(), "  ");
    }

    private static void checkPort(String option, @Nullable Integer port) {
        if (port != null && (port < 0 || port > HIGHEST_PORT)) {
            throw new Failure(Failure.INVALID, option + " must be from 0 to " + HIGHEST_PORT);
        }
    }
}
