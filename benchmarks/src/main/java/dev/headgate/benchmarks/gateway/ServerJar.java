package dev.headgate.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import dev.headgate.testbed.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The server as users start it, with one rule that no address reaches, so that every call is charged. */
final class ServerJar implements AutoCloseable {
    private static final String CONFIG = """
            trustedProxies: [127.0.0.1]
            rules: [{name: api, paths: [/api/*], limit: 100000000, per: 1m, by: [ip]}]
            """;

    final int port = Ports.free();
    final int grpcPort = Ports.free();
    private final Child process;

    ServerJar(Scratch scratch) {
        String config = scratch.write("headgate.yaml", CONFIG).toString();
        process = new Child(
                command(List.of(), "serve", "--config=" + config, "--port=" + port, "--grpc-port=" + grpcPort),
                scratch.file("server.log"));
        Poll.until("the server listens", () -> {
            if (!process.isAlive()) {
                throw new IllegalStateException(process.output());
            }
            return process.output().contains("is listening");
        });
    }

    static List<String> command(List<String> jvmOptions, String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.of(
                        List.of(java),
                        jvmOptions,
                        List.of("-jar", "server/target/headgate-server.jar"),
                        List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    static String url(int port, String path) {
        return "http://" + Ports.LOOPBACK + ":" + port + path;
    }

    long cpuNanos() {
        return process.cpuTime().toNanos();
    }

    /** Fails unless the rule has been charged for these calls: a fast answer that decided nothing is no result. */
    void requireCharged(long calls) throws IOException {
        try (InputStream in = URI.create(url(port, "/metrics")).toURL().openStream()) {
            double charged =
                    Figures.find(new String(in.readAllBytes(), UTF_8), "outcome=\"allowed\",rule=\"api\"} (\\S+)");
            if (charged < calls) {
                throw new IllegalStateException(calls + " calls were answered, but only " + charged + " charged");
            }
        }
    }

    @Override
    public void close() {
        process.close();
    }
}
