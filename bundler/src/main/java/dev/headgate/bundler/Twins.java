package dev.headgate.bundler;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/**
 * Lets one source work with a bundled library and with the application's copy of it. A hosted class is not relocated.
 * Each class that it needs, and that leads to a library, gets a twin that is not relocated either: {@code HostedLink}
 * beside {@code Link}. Other classes, such as the interface that both implement, are shared.
 */
final class Twins extends Remapper {
    private final List<String> hosted;
    private final Set<String> twinned = new HashSet<>();

    Twins(List<String> hosted, Map<String, ClassNode> own, Predicate<String> inLibrary) {
        super(Opcodes.ASM9);
        this.hosted = hosted;
        Map<String, Set<String>> names = new HashMap<>();
        if (!hosted.isEmpty()) {
            own.forEach((name, type) -> names.put(name, Names.in(type)));
        }
        for (String name : closure(hosted, names)) {
            if (own.containsKey(name) && closure(List.of(name), names).stream().anyMatch(inLibrary)) {
                twinned.add(name);
            }
        }
        hosted.forEach(twinned::remove);
    }

    private static Set<String> closure(List<String> start, Map<String, Set<String>> names) {
        Set<String> found = new HashSet<>(start);
        Queue<String> open = new ArrayDeque<>(start);
        while (!open.isEmpty()) {
            names.getOrDefault(open.remove(), Set.of()).stream()
                    .filter(found::add)
                    .forEach(open::add);
        }
        return found;
    }

    boolean isHosted(String name) {
        return hosted.contains(name);
    }

    boolean hasTwin(String name) {
        return twinned.contains(name);
    }

    @Override
    public String map(String name) {
        int simple = name.lastIndexOf('/') + 1;
        return hasTwin(name) ? name.substring(0, simple) + "Hosted" + name.substring(simple) : name;
    }
}
