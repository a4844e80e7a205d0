package dev.headgate.bundler;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ANNOTATION;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.headgate.bundler.Hierarchy.Method;
import dev.headgate.bundler.Recipe.Verb;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds what a module's code can reach in its libraries, by rapid type analysis: a virtual call reaches only classes
 * that reachable code instantiates.
 *
 * <p>A class is kept in one of two degrees. One that is merely <em>named</em> is an empty shell, which is all that the
 * verifier and reflection need. One that is <em>used</em> has its initializer, the methods that are reached, and all its
 * fields, since libraries find fields by name and pad with them.
 *
 * <p>Reflection is followed where it is plain: a class literal or a class's name reaches the constructor without
 * parameters, and a string beside a class literal reaches that class's methods of that name. The recipe lists the rest.
 */
final class Reach {
    private final Hierarchy hierarchy;
    private final Set<ClassNode> named = new HashSet<>();
    private final Set<ClassNode> used = new HashSet<>();
    private final Set<ClassNode> instantiated = new HashSet<>();
    private final Set<MethodNode> reached = new HashSet<>();
    private final Map<String, Set<String>> virtualCalls = new HashMap<>();
    private final Map<String, List<String>> instances = new HashMap<>();
    private final Queue<Method> unread = new ArrayDeque<>();

    Reach(Map<String, ClassNode> own, Libraries libraries, Recipe recipe) {
        hierarchy = new Hierarchy(name -> own.containsKey(name) ? own.get(name) : libraries.get(name));
        for (ClassNode type : own.values()) {
            Names.in(type).forEach(this::name);
            reachAll(type.name, method -> true);
        }
        matching(recipe, Verb.KEEP, libraries).forEach(name -> reachAll(name, method -> true));
        matching(recipe, Verb.CONSTRUCT, libraries).forEach(name -> reachAll(name, "<init>"::equals));
        while (!unread.isEmpty()) {
            read(unread.remove().node());
        }
    }

    /** A pattern that matches nothing is a misspelling, or was outdated by an upgrade. */
    private static Stream<String> matching(Recipe recipe, Verb verb, Libraries libraries) {
        return recipe.words(verb).stream().flatMap(pattern -> {
            List<String> names = libraries.classNames().stream()
                    .filter(Pattern.compile(Recipe.regex(pattern)).asMatchPredicate())
                    .toList();
            if (names.isEmpty()) {
                throw new IllegalArgumentException("No library has " + pattern);
            }
            return names.stream();
        });
    }

    /** The named classes, cut down to what is reached. */
    Collection<ClassNode> shrink(Predicate<String> inLibrary) {
        Set<String> kept = new HashSet<>();
        named.forEach(type -> kept.add(type.name));
        Predicate<String> gone = inLibrary.and(name -> !kept.contains(name));
        List<ClassNode> types =
                named.stream().filter(type -> inLibrary.test(type.name)).toList();
        for (ClassNode type : types) {
            type.methods.retainAll(reached);
            if (!used.contains(type)) {
                type.fields.clear();
            }
            type.innerClasses.removeIf(inner -> gone.test(inner.name) || !inLibrary.test(inner.name));
            Stream.of(type.nestMembers, type.permittedSubclasses)
                    .filter(names -> names != null)
                    .forEach(names -> names.removeIf(gone));
            type.outerMethod = type.outerMethodDesc = null;
        }
        return types;
    }

    private void name(String name) {
        for (ClassNode type : hierarchy.lineage(name)) {
            if (named.add(type)) {
                Names.in(header(type)).forEach(this::name);
                if ((type.access & ACC_ANNOTATION) != 0) {
                    reachAll(type.name, method -> true);
                } else if ((type.access & ACC_ENUM) != 0) {
                    reachAll(type.name, "values"::equals);
                }
            }
        }
    }

    private static ClassNode header(ClassNode type) {
        var header = new ClassNode();
        header.visit(type.version, type.access, type.name, type.signature, type.superName, null);
        header.visibleAnnotations = type.visibleAnnotations;
        header.nestHostClass = type.nestHostClass;
        header.outerClass = type.outerClass;
        type.innerClasses.stream().filter(inner -> inner.name.equals(type.name)).forEach(header.innerClasses::add);
        return header;
    }

    private void use(String name) {
        name(name);
        for (ClassNode type : hierarchy.lineage(name)) {
            if (used.add(type)) {
                ClassNode fields = header(type);
                fields.fields = type.fields;
                Names.in(fields).forEach(this::name);
                reachAll(type.name, "<clinit>"::equals);
            }
        }
    }

    private void instantiate(String name) {
        List<ClassNode> lineage = hierarchy.lineage(name);
        if (!lineage.isEmpty() && instantiated.add(lineage.get(0))) {
            hierarchy.callbacks(name).toList().forEach(signature -> call(name, signature));
            for (ClassNode type : lineage) {
                instances.computeIfAbsent(type.name, none -> new ArrayList<>()).add(name);
                List.copyOf(virtualCalls.getOrDefault(type.name, Set.of())).forEach(signature -> call(name, signature));
            }
        }
    }

    private void call(String owner, String signature) {
        hierarchy.resolve(owner, signature).forEach(this::reach);
    }

    private void call(String owner, String signature, boolean virtual) {
        call(owner, signature);
        if (virtual
                && virtualCalls.computeIfAbsent(owner, none -> new HashSet<>()).add(signature)) {
            List.copyOf(instances.getOrDefault(owner, List.of())).forEach(instance -> call(instance, signature));
        }
    }

    /** As reflection would call them. */
    private void reachAll(String name, Predicate<String> methodNames) {
        hierarchy.lineage(name).stream()
                .limit(1)
                .flatMap(type -> type.methods.stream())
                .filter(method -> methodNames.test(method.name))
                .forEach(method -> call(name, method.name + method.desc, !method.name.startsWith("<")));
    }

    private void reach(Method method) {
        if (reached.add(method.node())) {
            unread.add(method);
            use(method.owner().name);
            if (method.node().name.equals("<init>") && (method.owner().access & ACC_ABSTRACT) == 0) {
                instantiate(method.owner().name);
            }
        }
    }

    private void read(MethodNode method) {
        Names.in(method).forEach(this::name);
        List<Object> constants = new ArrayList<>();
        for (AbstractInsnNode step : method.instructions) {
            if (step instanceof MethodInsnNode call) {
                int opcode = call.getOpcode();
                call(call.owner, call.name + call.desc, opcode == INVOKEVIRTUAL || opcode == INVOKEINTERFACE);
            } else if (step instanceof FieldInsnNode field) {
                use(field.owner);
            } else if (step instanceof InvokeDynamicInsnNode lambda) {
                instantiate(Type.getReturnType(lambda.desc).getInternalName());
                Stream.of(lambda.bsmArgs).filter(Handle.class::isInstance).forEach(constants::add);
            } else if (step instanceof LdcInsnNode constant) {
                constants.add(constant.cst);
            }
        }
        constants.forEach(constant -> follow(constant, constants));
    }

    private void follow(Object constant, List<Object> neighbours) {
        if (constant instanceof Handle handle) {
            boolean virtual = handle.getTag() == H_INVOKEVIRTUAL || handle.getTag() == H_INVOKEINTERFACE;
            call(handle.getOwner(), handle.getName() + handle.getDesc(), virtual);
        } else if (constant instanceof Type type) {
            reachByName(type.getInternalName(), neighbours);
        } else if (constant instanceof String text) {
            reachByName(text.replace('.', '/'), neighbours);
        }
    }

    private void reachByName(String name, List<Object> neighbours) {
        name(name);
        hierarchy.resolve(name, "<init>()V").stream()
                .filter(constructor -> constructor.owner().name.equals(name))
                .forEach(this::reach);
        reachAll(name, neighbours::contains);
    }
}
