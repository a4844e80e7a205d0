package dev.headgate.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a module's {@code target/classes} into {@code target/bundle}, unless that is up to date. */
public final class Main {
    private Main() {}

    /** Takes the module's folder. Maven's {@code exec:java} passes its dependencies in the context class loader. */
    public static void main(String[] arguments) throws IOException, URISyntaxException, NoSuchAlgorithmException {
        Path module = Path.of(arguments[0]);
        List<Path> jars = new ArrayList<>();
        for (URL url : ((URLClassLoader) Thread.currentThread().getContextClassLoader()).getURLs()) {
            // A module of this project is a jar in some builds and a folder in others, and is never bundled.
            if (url.getPath().matches(".*/(?!headgate-)[^/]+\\.jar")) {
                jars.add(Path.of(url.toURI()));
            }
        }
        List<String> recipe = Files.readAllLines(module.resolve("bundle.txt"));
        Map<String, byte[]> own = read(module.resolve("target/classes"));
        own.put("META-INF/LICENSE", Files.readAllBytes(module.resolveSibling("LICENSE")));

        var inputs = MessageDigest.getInstance("SHA-256");
        inputs.update(List.of(recipe, jars, own.keySet(), Runtime.version())
                .toString()
                .getBytes(UTF_8));
        own.values().forEach(inputs::update);
        read(module.resolveSibling("bundler/src/main")).values().forEach(inputs::update);
        byte[] digest = inputs.digest();

        Path bundle = module.resolve("target/bundle");
        Path stamp = module.resolve("target/bundle.sha256");
        if (!Files.exists(bundle) || !Files.exists(stamp) || !Arrays.equals(digest, Files.readAllBytes(stamp))) {
            Files.deleteIfExists(stamp);
            write(new Bundler(new Recipe(recipe), jars).bundle(own), bundle);
            Files.write(stamp, digest);
        }
    }

    private static Map<String, byte[]> read(Path folder) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return files;
    }

    /** Starts from nothing, because the jar would take an old folder, even an empty one. */
    private static void write(Map<String, byte[]> files, Path folder) throws IOException {
        try (Stream<Path> old = Files.walk(Files.createDirectories(folder))) {
            for (Path path : old.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
        for (var file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
    }
}
