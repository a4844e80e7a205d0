package dev.headgate.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.annotations.RateLimit;
import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds {@code @RateLimit} where Java does not inherit it: on interfaces, and on overridden methods. */
public final class Inheritance {
    private Inheritance() {}

    /** The type, then everything that it extends or implements. */
    public static Set<Class<?>> of(Class<?> type) {
        Set<Class<?>> all = new LinkedHashSet<>(List.of(type));
        if (type.getSuperclass() != null && type.getSuperclass() != Object.class) {
            all.addAll(of(type.getSuperclass()));
        }
        for (Class<?> parent : type.getInterfaces()) {
            all.addAll(of(parent));
        }
        return all;
    }

    /** Every declaration of a method in the type's lineage, the most specific first. */
    public static List<Method> declarations(Class<?> type, Method method) {
        return methods(type).stream().filter(other -> isSame(method, other)).toList();
    }

    /** The methods in the type's lineage that carry a limit. */
    public static List<Method> limitedMethods(Class<?> type) {
        return methods(type).stream().filter(Inheritance::carriesLimit).toList();
    }

    /** Whether the type or one of its methods carries a limit. */
    public static boolean isLimited(Class<?> type) {
        return of(type).stream().anyMatch(Inheritance::carriesLimit)
                || !limitedMethods(type).isEmpty();
    }

    /** The class that the application wrote, behind any subclass that a container generated from it. */
    public static Class<?> unproxied(Class<?> type) {
        boolean generated = type.isSynthetic() || type.getName().contains("$$");
        Class<?> parent = type.getSuperclass();
        return generated && parent != null && parent != Object.class ? unproxied(parent) : type;
    }

    /** A name for messages, such as {@code com.shop.Orders.find(String)}. */
    public static String describe(Class<?> type, Method method) {
        Method specific = declarations(type, method).stream().findFirst().orElse(method);
        return Arrays.stream(specific.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.joining(",", type.getName() + "." + method.getName() + "(", ")"));
    }

    /**
     * The name that unnamed rules derive theirs from, such as {@code Orders.find~1f3a9c}. Clients see it in headers, so a
     * hash stands in for the package and the parameters.
     */
    static String label(Class<?> type, @Nullable Method method) {
        String full = method == null ? type.getName() : describe(type, method);
        String hash = UUID.nameUUIDFromBytes(full.getBytes(UTF_8)).toString().substring(0, 6);
        return type.getSimpleName() + (method == null ? "" : "." + method.getName()) + "~" + hash;
    }

    /** The methods written in the type's lineage, the most specific first. Compilers copy annotations to others. */
    public static List<Method> methods(Class<?> type) {
        return of(type).stream()
                .flatMap(carrier -> Arrays.stream(carrier.getDeclaredMethods()))
                .filter(method -> !method.isBridge() && !method.isSynthetic())
                .toList();
    }

    private static boolean carriesLimit(AnnotatedElement element) {
        return element.getDeclaredAnnotationsByType(RateLimit.class).length > 0;
    }

    private static boolean isSame(Method one, Method other) {
        if (!one.getName().equals(other.getName()) || one.getParameterCount() != other.getParameterCount()) {
            return false;
        }
        if (one.getDeclaringClass() == other.getDeclaringClass() && !one.isBridge()) {
            return one.equals(other);
        }
        return !Modifier.isPrivate(other.getModifiers())
                && IntStream.range(0, one.getParameterCount())
                        .allMatch(i -> accepts(one, other, i) || accepts(other, one, i));
    }

    /** An override of a generic method narrows the types of its parameters. */
    private static boolean accepts(Method general, Method special, int parameter) {
        Class<?> wide = general.getParameterTypes()[parameter];
        Class<?> narrow = special.getParameterTypes()[parameter];
        Type declared = general.getGenericParameterTypes()[parameter];
        return wide == narrow
                || (!(declared instanceof Class) && wide.isAssignableFrom(isKotlin(special) ? boxed(narrow) : narrow));
    }

    /** Kotlin overrides {@code find(T)} with {@code find(long)}, which in Java is an overload. */
    private static boolean isKotlin(Method method) {
        return Arrays.stream(method.getDeclaringClass().getDeclaredAnnotations())
                .anyMatch(found -> found.annotationType().getName().equals("kotlin.Metadata"));
    }

    private static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }
}
