package dev.headgate.benchmarks.regions;

import dev.headgate.benchmarks.load.Fleet;
import dev.headgate.benchmarks.load.Workload;
import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import dev.headgate.testbed.Resources;
import dev.headgate.testbed.Scratch;
import dev.headgate.testbed.StandardFleet.Region;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The example application, once in each region, each in a JVM of its own. */
final class ExampleNodes implements Fleet {
    private static final String CONFIG = """
            region: %s
            dimensions:
              user: header:X-User
            redis:
              master: %s
              replica: %s
              namespace: regions
              expectedNodes: %d
            rules:
              - name: per-user
                paths: [/echo/*]
                limit: %d
                per: %ds
                by: [user]
            """;

    private static final String DASHBOARD = "Dashboard: ";

    private record Node(int port, Child process) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Node> nodes = new ArrayList<>();

    /** Starts the nodes, which end when {@code resources} is closed, and waits until all of them answer. */
    ExampleNodes(Path jar, List<Region> regions, Resources resources) {
        Scratch scratch = resources.add(new Scratch());
        for (Region region : regions) {
            Path config = scratch.write(
                    region.name() + ".yaml",
                    CONFIG.formatted(
                            region.name(),
                            region.masterUri(),
                            region.replica().uri(),
                            regions.size(),
                            Workload.LIMIT,
                            Workload.WINDOW_SECONDS));
            int port = Ports.free();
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
            nodes.add(new Node(port, resources.add(new Child(command, scratch.file(region.name() + ".log")))));
        }
        nodes.forEach(node -> Poll.until("the example answers", () -> isUp(node)));
    }

    /** What the first node has printed of its dashboard, which shows the whole fleet. */
    String dashboard() {
        Child first = nodes.get(0).process();
        Poll.until("the example names its dashboard", () -> first.output().contains(DASHBOARD));
        return first.output()
                .lines()
                .filter(line -> line.startsWith(DASHBOARD) || line.startsWith("Admin token: "))
                .collect(Collectors.joining("\n"));
    }

    private boolean isUp(Node node) {
        if (!node.process().isAlive()) {
            throw new IllegalStateException(
                    "The example did not start:\n" + node.process().output());
        }
        try {
            return status(node, "/health", "nobody") == 200;
        } catch (IOException notYet) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Override
    public boolean admits(int node, String user) throws IOException, InterruptedException {
        int status = status(nodes.get(node), "/echo/hello", user);
        if (status != 200 && status != 429) {
            throw new IOException("Unexpected status " + status);
        }
        return status == 200;
    }

    private int status(Node node, String path, String user) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create("http://" + Ports.LOOPBACK + ":" + node.port() + path))
                .header("X-User", user)
                .timeout(Duration.ofSeconds(10));
        return http.send(request.build(), BodyHandlers.discarding()).statusCode();
    }
}
