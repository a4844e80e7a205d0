package dev.headgate.bundler;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Who extends whom, and where a call can land. A signature is a method's name and descriptor. */
final class Hierarchy {
    record Method(ClassNode owner, MethodNode node) {}

    private final Function<String, @Nullable ClassNode> classes;
    private final Map<String, List<ClassNode>> lineages = new HashMap<>();
    private final Map<ClassNode, Map<String, MethodNode>> methods = new HashMap<>();
    private final Map<String, Set<String>> platformSignatures = new HashMap<>();

    Hierarchy(Function<String, @Nullable ClassNode> classes) {
        this.classes = classes;
    }

    static Stream<String> parents(ClassNode type) {
        return Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream());
    }

    /** The class and all its supertypes, but for the JDK's. A class comes before its superclass. */
    List<ClassNode> lineage(String name) {
        List<ClassNode> known = lineages.get(name);
        if (known == null) {
            Set<ClassNode> all = new LinkedHashSet<>();
            ClassNode type = classes.apply(name);
            if (type != null) {
                all.add(type);
                parents(type).forEach(parent -> all.addAll(lineage(parent)));
            }
            known = List.copyOf(all);
            lineages.put(name, known);
        }
        return known;
    }

    /** The nearest method that overrides all above it; failing that, every candidate. */
    List<Method> resolve(String owner, String signature) {
        List<Method> found = new ArrayList<>();
        for (ClassNode type : lineage(owner)) {
            MethodNode method = methods.computeIfAbsent(type, Hierarchy::index).get(signature);
            if (method != null) {
                found.add(new Method(type, method));
                boolean body = (type.access & ACC_INTERFACE) == 0 && (method.access & ACC_ABSTRACT) == 0;
                if (signature.startsWith("<") || (body && (method.access & (ACC_PUBLIC | ACC_PROTECTED)) != 0)) {
                    break;
                }
            }
        }
        return found;
    }

    private static Map<String, MethodNode> index(ClassNode type) {
        Map<String, MethodNode> index = new HashMap<>();
        type.methods.forEach(method -> index.put(method.name + method.desc, method));
        return index;
    }

    /** What the JDK may call on an instance of the class. */
    Stream<String> callbacks(String name) {
        return lineage(name).stream()
                .flatMap(Hierarchy::parents)
                .filter(parent -> classes.apply(parent) == null)
                .flatMap(parent -> platformSignatures.computeIfAbsent(parent, Hierarchy::signaturesOf).stream());
    }

    private static Set<String> signaturesOf(String name) {
        Set<String> signatures = new HashSet<>();
        for (Class<?> type = platformClass(name); type != null; type = type.getSuperclass()) {
            Stream.of(type.getMethods(), type.getDeclaredMethods())
                    .flatMap(Stream::of)
                    .forEach(method -> signatures.add(method.getName() + Type.getMethodDescriptor(method)));
        }
        return signatures;
    }

    static @Nullable Class<?> platformClass(String name) {
        try {
            return Class.forName(name.replace('/', '.'), false, ClassLoader.getPlatformClassLoader());
        } catch (ClassNotFoundException e) {
            return null;
        }
    }
}
