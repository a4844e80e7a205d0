package dev.headgate.benchmarks.regions;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** The example application, in a JVM of its own. */
final class ExampleNode implements AutoCloseable {
    private static final String DASHBOARD = "Dashboard: ";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final int port = Ports.free();
    private final Child process;

    /** Starts the application, with its log beside its configuration, and does not wait for it. */
    ExampleNode(Path jar, Path config) {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Five JVMs start side by side on a small machine.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-jar",
                jar.toString(),
                "--port",
                Integer.toString(port),
                "--config",
                config.toString());
        process = new Child(command, config.resolveSibling(port + ".log"));
    }

    void awaitUp() {
        Poll.until("the example answers", this::isUp);
    }

    private boolean isUp() {
        if (!process.isAlive()) {
            throw new IllegalStateException("The example did not start:\n" + process.output());
        }
        try {
            return status("/health", "nobody") == 200;
        } catch (IOException notYet) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** What the application has printed of its dashboard. */
    String dashboard() {
        Poll.until("the example names its dashboard", () -> process.output().contains(DASHBOARD));
        return process.output()
                .lines()
                .filter(line -> line.startsWith(DASHBOARD) || line.startsWith("Admin token: "))
                .collect(Collectors.joining("\n"));
    }

    boolean admits(String path, String user) throws IOException, InterruptedException {
        int status = status(path, user);
        if (status != 200 && status != 429) {
            throw new IOException("Unexpected status " + status);
        }
        return status == 200;
    }

    private int status(String path, String user) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + port + path))
                .header("X-User", user)
                .timeout(Duration.ofSeconds(10));
        return HTTP.send(request.build(), BodyHandlers.discarding()).statusCode();
    }

    void stopGracefully() {
        process.terminate();
    }

    @Override
    public void close() {
        process.close();
    }
}
