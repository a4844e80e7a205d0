package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The packaged server, as a process. */
record Jar(Child process, int port, int grpcPort) implements AutoCloseable {
    static Jar serve(String yaml, Path directory) throws IOException {
        int port = Ports.free();
        int grpcPort = Ports.free();
        Path config = Files.writeString(directory.resolve("headgate.yaml"), yaml);
        Path token = Files.writeString(directory.resolve("token"), "\uFEFF" + Servers.TOKEN + "\r\n");
        Child process = new Child(
                command(
                        "serve",
                        "--config=" + config,
                        "--port=" + port,
                        "--grpc-port=" + grpcPort,
                        "--token-file=" + token),
                directory.resolve("log"));
        Poll.until("the server listens", () -> {
            assertThat(process.isAlive()).as(process.output()).isTrue();
            return process.output().contains("is listening");
        });
        return new Jar(process, port, grpcPort);
    }

    /** The command that runs the jar as cron or a bare container would: with no locale. */
    static List<String> command(String... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Stream<String> start = Stream.of(
                "env",
                "LC_ALL=C",
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                "target/headgate-server.jar");
        return Stream.concat(start, Stream.of(arguments)).toList();
    }

    @Override
    public void close() {
        process.close();
    }
}
