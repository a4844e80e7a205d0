package dev.headgate.bundler;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.headgate.bundler.Recipe.Verb;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Takes from a library's class what only compilers and debuggers read, and the annotations of other libraries, to
 * which a server's scanner may react. Line numbers stay, for stack traces.
 */
final class Trimmer {
    private static final String THROWN = "java/lang/UnsupportedOperationException";

    private final Predicate<String> reflected;
    private final Predicate<String> cut;

    Trimmer(Recipe recipe) {
        reflected = recipe.matcher(Verb.KEEP);
        cut = recipe.matcher(Verb.CUT);
    }

    ClassNode prepare(ClassNode type, Libraries libraries) {
        boolean generics = reflected.test(type.name);
        trim(type.visibleAnnotations, libraries);
        type.invisibleAnnotations = null;
        type.visibleTypeAnnotations = type.invisibleTypeAnnotations = null;
        for (FieldNode field : type.fields) {
            field.signature = generics ? field.signature : null;
            trim(field.visibleAnnotations, libraries);
            field.invisibleAnnotations = null;
            field.visibleTypeAnnotations = field.invisibleTypeAnnotations = null;
        }
        for (MethodNode method : type.methods) {
            method.signature = generics ? method.signature : null;
            trim(method, libraries);
            if (cut.test(type.name + "#" + method.name)) {
                empty(method, type.name);
            }
        }
        return type;
    }

    private static void trim(MethodNode method, Libraries libraries) {
        trim(method.visibleAnnotations, libraries);
        method.invisibleAnnotations = null;
        method.visibleTypeAnnotations = method.invisibleTypeAnnotations = null;
        method.visibleParameterAnnotations = method.invisibleParameterAnnotations = null;
        method.visibleLocalVariableAnnotations = method.invisibleLocalVariableAnnotations = null;
        method.instructions.forEach(step -> step.visibleTypeAnnotations = step.invisibleTypeAnnotations = null);
        method.localVariables = null;
        method.parameters = null;
    }

    private static void trim(@Nullable List<AnnotationNode> annotations, Libraries libraries) {
        if (annotations != null) {
            annotations.removeIf(annotation -> {
                String name = Type.getType(annotation.desc).getInternalName();
                return !name.matches("(java/lang/annotation|jdk/jfr)/.*")
                        && !libraries.classNames().contains(name);
            });
        }
    }

    private static void empty(MethodNode method, String owner) {
        method.instructions.clear();
        method.tryCatchBlocks.clear();
        method.maxStack = 3;
        if (method.desc.endsWith("V") && !method.name.equals("<init>")) {
            method.visitInsn(RETURN);
        } else {
            method.visitTypeInsn(NEW, THROWN);
            method.visitInsn(DUP);
            method.visitLdcInsn("Not bundled: " + owner + "#" + method.name);
            method.visitMethodInsn(INVOKESPECIAL, THROWN, "<init>", "(Ljava/lang/String;)V", false);
            method.visitInsn(ATHROW);
        }
    }
}
