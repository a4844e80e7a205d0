package dev.headgate.bundler;

import dev.headgate.bundler.Recipe.Verb;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The jars of a class path that hold a package to bundle. */
final class Libraries {
    private static final Runtime.Version RELEASE = Runtime.Version.parse("25");
    private static final Pattern LEGAL = Pattern.compile("(?i)META-INF/(licen[cs]e|notice)[^/]*");

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final Map<String, ClassNode> parsed = new HashMap<>();
    private final Map<String, byte[]> files = new TreeMap<>();
    private final Set<String> jars = new TreeSet<>();
    private final Set<String> modules = new HashSet<>();
    private final Trimmer trimmer;

    Libraries(List<Path> classPath, Recipe recipe) throws IOException {
        trimmer = new Trimmer(recipe);
        Set<String> packages = recipe.pairs(Verb.BUNDLE).keySet();
        Predicate<String> bundled = name -> packages.stream().anyMatch(prefix -> name.startsWith(prefix + "/"));
        for (Path path : classPath) {
            try (var jar = new JarFile(path.toFile(), false, JarFile.OPEN_READ, RELEASE)) {
                if (jar.stream().map(JarEntry::getName).anyMatch(bundled)) {
                    add(path, jar, bundled, recipe.words(Verb.RESOURCE));
                }
            }
        }
        recipe.pairs(Verb.REPLACE).keySet().forEach(classes::remove);
        classes.keySet().removeIf(recipe.matcher(Verb.DROP));
        for (String resource : recipe.words(Verb.RESOURCE)) {
            if (!files.containsKey(resource)) {
                throw new IllegalArgumentException("No library has " + resource);
            }
        }
    }

    private void add(Path path, JarFile jar, Predicate<String> bundled, List<String> resources) throws IOException {
        String title = path.getFileName().toString().replace(".jar", "");
        jars.add(title);
        ModuleFinder.of(path)
                .findAll()
                .forEach(it -> modules.add(it.descriptor().name()));
        for (JarEntry entry : jar.versionedStream().toList()) {
            String name = entry.getName();
            try (InputStream in = jar.getInputStream(entry)) {
                if (name.endsWith(".class") && bundled.test(name)) {
                    classes.put(name.substring(0, name.length() - ".class".length()), in.readAllBytes());
                } else if (resources.contains(name)) {
                    files.put(name, in.readAllBytes());
                } else if (LEGAL.matcher(name).matches()) {
                    files.put(name.replace("META-INF/", "META-INF/licenses/" + title + "/"), in.readAllBytes());
                }
            }
        }
    }

    Set<String> classNames() {
        return classes.keySet();
    }

    /** The one, changeable, tree of a class; null if it is no library's. */
    @Nullable
    ClassNode get(String name) {
        byte[] bytes = classes.get(name);
        return bytes == null ? null : parsed.computeIfAbsent(name, absent -> trimmer.prepare(parse(bytes), this));
    }

    static ClassNode parse(byte[] bytes) {
        var type = new ClassNode();
        new ClassReader(bytes).accept(type, 0);
        return type;
    }

    /** The recipe's resources, and each library's licence and notice. */
    Map<String, byte[]> files() {
        return files;
    }

    /** Names with versions. */
    Set<String> jars() {
        return jars;
    }

    Set<String> modules() {
        return modules;
    }
}
