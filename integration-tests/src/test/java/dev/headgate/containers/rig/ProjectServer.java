package dev.headgate.containers.rig;

import dev.headgate.testbed.Child;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Ports;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A runtime that is built into its application. Deploying adds a WAR's classes to the Maven project of its name under
 * runtimes/, packages it as a user would, and runs the result.
 */
public final class ProjectServer implements Server {
    private static final String JAVA_HOME = System.getProperty("java.home");
    private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
    private static volatile Path latest;

    private final int port = Ports.free();
    private Path repository;
    private Child process;

    ProjectServer() {}

    /** Starts another process from the latest build, and returns the log of its failure. */
    public static String failureWith(String... options) throws IOException {
        try (Child child = launch(latest, Ports.free(), "failure.log", options)) {
            Poll.until("start-up fails", () -> !child.isAlive());
            return child.output();
        }
    }

    @Override
    public int start(File directory) throws IOException {
        repository = StagedRepository.create(directory.toPath().resolve("repository"));
        return port;
    }

    @Override
    public void deploy(String contextPath, File war) throws Exception {
        Path project = Files.createTempDirectory(repository.getParent(), "project");
        copy(Path.of("runtimes", contextPath), project);
        try (FileSystem archive = FileSystems.newFileSystem(war.toPath())) {
            copy(archive.getPath("WEB-INF/classes"), project.resolve("target/classes"));
        }
        build(project);
        latest = project;
        process = launch(project, port, "console.log");
        Poll.until("the port opens", () -> !process.isAlive() || isListening());
        if (!process.isAlive()) {
            throw new IllegalStateException(process.output());
        }
    }

    @Override
    public void undeploy(String contextPath) {
        if (process != null) {
            process.terminate();
            process.close();
            process = null;
        }
    }

    @Override
    public void stop() {}

    private void build(Path project) throws IOException, InterruptedException {
        Path log = project.resolve("build.log");
        ProcessBuilder maven = new ProcessBuilder(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "-B",
                "-ntp",
                "-Dmaven.repo.local=" + repository,
                "-Dheadgate.version=" + StagedRepository.VERSION,
                "-Druntime=" + System.getProperty("container"),
                "package");
        maven.environment().putAll(Map.of("JAVA_HOME", JAVA_HOME, "MAVEN_OPTS", QUICK_START));
        maven.directory(project.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
        if (maven.start().waitFor() != 0) {
            throw new IllegalStateException(Files.readString(log));
        }
    }

    private static Child launch(Path project, int port, String log, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of("env"));
        Path variables = project.resolve("variables.env");
        if (Files.exists(variables)) {
            command.addAll(Files.readAllLines(variables));
        }
        command.addAll(List.of(JAVA_HOME + "/bin/java", "-Dport=" + port));
        command.addAll(List.of(QUICK_START.split(" ")));
        command.addAll(List.of(options));
        Path quarkus = project.resolve("target/quarkus-app/quarkus-run.jar");
        command.addAll(
                Files.exists(quarkus)
                        ? List.of("-jar", quarkus.toString())
                        : List.of(
                                "-cp",
                                "%1$s/classes:%1$s/dependency/*".formatted(project.resolve("target")),
                                "com.example.Shop"));
        return new Child(command, project.resolve(log));
    }

    private boolean isListening() {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException closed) {
            return false;
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path target = to.resolve(from.relativize(file).toString());
                Files.createDirectories(target.getParent());
                Files.copy(file, target);
            }
        }
    }
}
