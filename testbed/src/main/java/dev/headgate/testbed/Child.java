package dev.headgate.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A child process that cannot outlive this JVM, however the JVM ends. */
public final class Child implements AutoCloseable {
    // Its input closes when this JVM dies, even by SIGKILL, which no shutdown hook would see.
    private static final String GUARD = "trap '' INT TERM HUP; read line; kill -KILL \"$0\"";

    private final Process process;
    private final Process guard;
    private final Path log;

    /** Starts the command, with all of its output going to {@code log}. */
    public Child(List<String> command, Path log) {
        this.log = log;
        process = start(new ProcessBuilder(command).redirectOutput(log.toFile()));
        guard = start(new ProcessBuilder("sh", "-c", GUARD, Long.toString(process.pid())));
    }

    /** Runs a command to its end and returns what it printed, whatever its exit status. */
    public static String run(List<String> command) {
        Process process = start(new ProcessBuilder(command));
        try (var output = process.getInputStream()) {
            return new String(output.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Process start(ProcessBuilder builder) {
        try {
            return builder.redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot run " + builder.command().get(0) + "; scripts/test installs what the tests need", e);
        }
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** What the process has printed so far. */
    public String output() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Asks the process to stop, with SIGTERM, and waits until it has. */
    public void terminate() {
        process.toHandle().destroy();
        Poll.until("the process has stopped", () -> !process.isAlive());
    }

    void signal(String name) {
        run(List.of("sh", "-c", "kill -" + name + " " + process.pid()));
    }

    /** Kills the process, with no chance to clean up, and waits until it is gone. */
    @Override
    public void close() {
        // Through the handle, since Process.destroy would also close the guard's input and so set it off.
        guard.toHandle().destroyForcibly();
        guard.onExit().join();
        process.destroyForcibly().onExit().join();
    }
}
