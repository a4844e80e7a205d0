package dev.headgate.footprint;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The jars that Maven gives an application which depends on all of Headgate's libraries. */
final class Brought {
    private Brought() {}

    static List<Path> jars() {
        try {
            return Stream.of(Files.readString(Path.of("target/brought.txt")).split(File.pathSeparator, -1))
                    .map(Path::of)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All jars but those of these modules. */
    static List<Path> without(String modules) {
        return jars().stream().filter(jar -> !isOf(modules, jar)).toList();
    }

    static boolean isOf(String modules, Path jar) {
        return jar.getFileName().toString().matches("headgate-(" + modules + ").*");
    }

    static Map<String, byte[]> files(Path jar) {
        Map<String, byte[]> files = new TreeMap<>();
        try (var zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : zip.stream().filter(it -> !it.isDirectory()).toList()) {
                files.put(entry.getName(), zip.getInputStream(entry).readAllBytes());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }
}
