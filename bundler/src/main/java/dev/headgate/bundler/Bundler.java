package dev.headgate.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.objectweb.asm.Opcodes.ACC_STATIC_PHASE;

import dev.headgate.bundler.Recipe.Verb;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.ModuleNode;

/** Joins a module's files and what they use of its libraries into the content of one jar. */
final class Bundler {
    private static final String NOTICE = """
            This jar holds parts of the libraries below, changed: their packages are renamed, and the code that
            Headgate does not use is left out. The folders here have the licence and notice files of their jars.
            A library with no folder is under the Apache License 2.0, which is in META-INF/LICENSE.

            %s
            """;

    private final Recipe recipe;
    private final Libraries libraries;
    private final Map<String, byte[]> output = new TreeMap<>();

    Bundler(Recipe recipe, List<Path> jars) throws IOException {
        this.recipe = recipe;
        this.libraries = new Libraries(jars, recipe);
    }

    Map<String, byte[]> bundle(Map<String, byte[]> input) {
        Map<String, ClassNode> own = new TreeMap<>();
        input.forEach((file, bytes) -> {
            if (file.endsWith(".class")) {
                ClassNode type = Libraries.parse(bytes);
                own.put(type.name, type);
            } else {
                output.put(file, bytes);
            }
        });
        var twins = new Twins(recipe.words(Verb.HOSTED), own, libraries.classNames()::contains);
        Collection<ClassNode> kept = new Reach(own, libraries, recipe).shrink(libraries.classNames()::contains);
        var relocation = new Relocation(recipe, true);
        kept.forEach(type -> add(type, relocation));
        libraries.files().forEach((file, bytes) -> output.put(relocation.map(file), bytes));
        // Named for the package, so that an application's fat jar keeps the list of each module.
        String home = recipe.words(Verb.INTO).get(0).replace('/', '.');
        output.put(
                "META-INF/licenses/" + home + ".txt",
                NOTICE.formatted(String.join("\n", libraries.jars())).getBytes(UTF_8));

        Set<String> platformModules = platformModules(kept, relocation, own.keySet());
        var ownRelocation = new Relocation(recipe, false);
        for (ClassNode type : own.values()) {
            if (type.module != null) {
                describe(type.module, platformModules);
            }
            add(type, twins.isHosted(type.name) ? twins : ownRelocation);
            if (twins.hasTwin(type.name)) {
                add(type, twins);
            }
        }
        return output;
    }

    private void add(ClassNode type, Remapper names) {
        var writer = new ClassWriter(0);
        type.accept(new ClassRemapper(writer, names));
        output.put(names.map(type.name) + ".class", writer.toByteArray());
    }

    /** The modules of the JDK that the libraries name. Fails if they name a class that could be the host's. */
    private static Set<String> platformModules(Collection<ClassNode> kept, Relocation relocation, Set<String> own) {
        Set<String> modules = new TreeSet<>();
        Set<String> foreign = new TreeSet<>();
        kept.stream()
                .flatMap(type -> Names.in(type).stream())
                .distinct()
                .filter(name -> relocation.map(name).equals(name) && !own.contains(name))
                .forEach(name -> {
                    Class<?> type = Hierarchy.platformClass(name);
                    if (type != null) {
                        modules.add(type.getModule().getName());
                    } else if (!name.matches("(java|sun)/.*")) {
                        foreign.add(name);
                    }
                });
        if (!foreign.isEmpty()) {
            throw new IllegalArgumentException("bundle.txt must bundle or hide the packages of " + foreign);
        }
        return modules;
    }

    /** The libraries are no longer modules, unless a hosted class needs the application's. */
    private void describe(ModuleNode module, Set<String> platformModules) {
        Set<String> bundled = libraries.modules();
        if (recipe.words(Verb.HOSTED).isEmpty()) {
            module.requires.removeIf(required -> bundled.contains(required.module));
        }
        module.requires.stream()
                .filter(required -> bundled.contains(required.module))
                .forEach(required -> required.access = ACC_STATIC_PHASE);
        platformModules.stream()
                .filter(name -> module.requires.stream().noneMatch(required -> required.module.equals(name)))
                .forEach(name -> module.visitRequire(name, ACC_STATIC_PHASE, null));
    }
}
