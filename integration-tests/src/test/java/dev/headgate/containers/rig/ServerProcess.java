package dev.headgate.containers.rig;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Ports;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** A Jakarta EE server in a process of its own, from the distribution that {@code server.home} names. */
abstract class ServerProcess implements Server {
    static final Path HOME = Path.of(System.getProperty("server.home"));
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final int port = Ports.free();
    private Child process;
    private int mark;

    void launch(File directory, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "WLP_USER_DIR=" + directory,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xms256m",
                "-Djava.net.preferIPv4Stack=true"));
        command.addAll(List.of(arguments));
        process = new Child(command, directory.toPath().resolve("console.log"));
        mark = 0;
    }

    /** Makes {@link #log} begin here. */
    void markLog() {
        mark = process.output().length();
    }

    String log() {
        return process.output().substring(mark);
    }

    boolean hasLogged(String regex) {
        return Pattern.compile(regex).matcher(log()).find();
    }

    /** Fails, with the server's log, if the process ends first. */
    void await(BooleanSupplier condition) throws InterruptedException {
        Instant end = Instant.now().plus(PATIENCE);
        while (!condition.getAsBoolean()) {
            if (!process.isAlive() || Instant.now().isAfter(end)) {
                throw new IllegalStateException(log());
            }
            Thread.sleep(50);
        }
    }

    @Override
    public void stop() {
        if (process != null) {
            process.close();
        }
    }
}
