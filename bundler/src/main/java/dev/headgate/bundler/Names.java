package dev.headgate.bundler;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.MethodRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the classes that a piece of a class file names, by renaming each to itself. */
final class Names extends Remapper {
    private final Set<String> found = new HashSet<>();

    private Names() {
        super(Opcodes.ASM9);
    }

    static Set<String> in(ClassNode type) {
        return seenBy(names -> type.accept(new ClassRemapper(new ClassNode(), names)));
    }

    static Set<String> in(MethodNode method) {
        return seenBy(names -> {
            names.mapMethodDesc(method.desc);
            names.mapSignature(method.signature, false);
            method.exceptions.forEach(names::mapType);
            method.accept(new MethodRemapper(new MethodNode(0, method.name, method.desc, null, null), names));
        });
    }

    static Set<String> seenBy(Consumer<Remapper> visit) {
        var names = new Names();
        visit.accept(names);
        return names.found;
    }

    @Override
    public String map(String name) {
        found.add(name);
        return name;
    }
}
