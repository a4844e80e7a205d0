package dev.headgate.containers.rig;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A Maven repository in which this build's jars are installed. All else links to the user's own, to download it once. */
final class StagedRepository {
    static final String VERSION = System.getProperty("headgate.version");

    private static final List<String> MODULES =
            List.of("annotations", "core", "redis-sync", "jaxrs-adapter", "quarkus-runtime", "quarkus-deployment");

    private StagedRepository() {}

    static Path create(Path repository) throws IOException {
        Path own = Path.of(System.getProperty("maven.repository"));
        link(own, repository, "dev");
        link(own.resolve("dev"), repository.resolve("dev"), "headgate");
        install(repository, "parent", Path.of("../pom.xml"), ".pom");
        for (String module : MODULES) {
            install(repository, module, Path.of("..", module, "pom.xml"), ".pom");
            install(repository, module, Path.of("..", module, "target", name(module) + ".jar"), ".jar");
        }
        return repository;
    }

    private static void link(Path from, Path to, String except) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> groups = Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
            for (Path group : groups.filter(path -> !path.endsWith(except)).toList()) {
                Files.createSymbolicLink(to.resolve(group.getFileName()), group);
            }
        }
    }

    private static void install(Path repository, String module, Path file, String extension) throws IOException {
        Path folder = Files.createDirectories(repository.resolve("dev/headgate/headgate-" + module + "/" + VERSION));
        Files.copy(file, folder.resolve(name(module) + extension), REPLACE_EXISTING);
    }

    private static String name(String module) {
        return "headgate-" + module + "-" + VERSION;
    }
}
