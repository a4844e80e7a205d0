package dev.headgate.benchmarks.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** ShouldRateLimit under h2load, which sends one and the same message. */
final class GrpcBench {
    private static final int CONNECTIONS = 4;
    private static final int STREAMS = 8;
    /** h2load paces each connection in ticks of 10 ms, so many connections make small bursts. */
    private static final int PACED_CONNECTIONS = 64;

    private static final int WARM_UP_SECONDS = 12;
    private static final int ROUNDS = 5;
    private static final int PACED_SECONDS = 5;

    private final ServerJar server;
    private final Path message;
    private long calls;

    private GrpcBench(ServerJar server, Scratch scratch) throws IOException {
        this.server = server;
        String descriptor = entry("rule", "api") + entry("remote_address", "198.18.0.1");
        String request = field(1, "edge") + field(2, descriptor);
        message =
                Files.writeString(scratch.file("message"), "\0\0\0\0" + (char) request.length() + request, ISO_8859_1);
    }

    static void run(Scratch scratch) throws IOException {
        try (ServerJar server = new ServerJar(scratch)) {
            new GrpcBench(server, scratch).measure(scratch.file("times"));
        }
    }

    private void measure(Path times) throws IOException {
        load(CONNECTIONS, WARM_UP_SECONDS);
        double perSecond = Figures.median(IntStream.range(0, ROUNDS).mapToDouble(round -> load(CONNECTIONS, 1)));
        double paced = load(
                PACED_CONNECTIONS,
                PACED_SECONDS,
                "--warm-up-time=2",
                "--rps=" + perSecond / 2 / PACED_CONNECTIONS,
                "--log-file=" + times);
        server.requireCharged(calls);
        double[] millis = Files.readAllLines(times).stream()
                .mapToDouble(line -> Long.parseLong(line.substring(line.lastIndexOf('\t') + 1)) / 1e3)
                .toArray();
        new Table("Envoy's protocol: one descriptor, one key", "calls/s", "paced at", "p50 ms", "p99 ms", "p99.9 ms")
                .row(
                        Math.round(perSecond),
                        Math.round(paced),
                        Figures.quantile(millis, 0.5),
                        Figures.quantile(millis, 0.99),
                        Figures.quantile(millis, 0.999))
                .print();
        System.out.printf(
                "%nThe median of %d rounds of 1 s under h2load, with %d calls in flight. Latency is over %d s at half of"
                        + " that load, which h2load sends in bursts every 10 ms, and from the time of sending.%n",
                ROUNDS, CONNECTIONS * STREAMS, PACED_SECONDS);
    }

    /** Returns the calls in a second. */
    private double load(int connections, int seconds, String... options) {
        List<String> command = new ArrayList<>(List.of(
                "h2load",
                "-c" + connections,
                "-m" + STREAMS,
                "-D" + seconds,
                "--data=" + message,
                "--header=content-type: application/grpc",
                "--header=te: trailers"));
        command.addAll(List.of(options));
        command.add(ServerJar.url(server.grpcPort, "/envoy.service.ratelimit.v3.RateLimitService/ShouldRateLimit"));
        String output = Child.run(command);
        calls += (long) Figures.find(output, "(\\d+) succeeded, 0 failed");
        return Figures.find(output, "([\\d.]+) req/s");
    }

    private static String entry(String key, String value) {
        return field(1, field(1, key) + field(2, value));
    }

    /** A protobuf field of fewer than 128 bytes. */
    private static String field(int number, String content) {
        return (char) (number << 3 | 2) + Character.toString(content.length()) + content;
    }
}
