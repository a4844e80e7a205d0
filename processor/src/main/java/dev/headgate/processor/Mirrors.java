package dev.headgate.processor;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/**
 * Turns an annotation in source code into the object that reflection would give. {@code Element.getAnnotationsByType}
 * is meant to, but javac 17 fails on the default of a nested annotation once the outer one is repeated.
 */
final class Mirrors {
    /** What javac gives for a value that it could not resolve. */
    private static final String UNRESOLVED = "<error>";

    private Mirrors() {}

    /** Null if a value is not a known constant: the compiler reports that, or another processor generates it. */
    static <A> @Nullable A read(AnnotationMirror mirror, Class<A> type) {
        Map<String, AnnotationValue> given = new HashMap<>();
        mirror.getElementValues()
                .forEach((element, value) -> given.put(element.getSimpleName().toString(), value));
        Map<Method, Object> values = new HashMap<>();
        for (Method element : type.getDeclaredMethods()) {
            AnnotationValue source = given.get(element.getName());
            Object value =
                    source == null ? element.getDefaultValue() : convert(source.getValue(), element.getReturnType());
            if (value == null) {
                return null;
            }
            values.put(element, value);
        }
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.getName().equals("annotationType") ? type : values.get(method)));
    }

    private static @Nullable Object convert(Object value, Class<?> type) {
        if (value instanceof List<?> items && type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Object item = convert(((AnnotationValue) items.get(i)).getValue(), type.getComponentType());
                if (item == null) {
                    return null;
                }
                Array.set(array, i, item);
            }
            return array;
        }
        if (value instanceof AnnotationMirror nested && type.isAnnotation()) {
            return read(nested, type);
        }
        if (value instanceof VariableElement constant && type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .filter(candidate -> constant.getSimpleName().contentEquals(((Enum<?>) candidate).name()))
                    .findFirst()
                    .orElse(null);
        }
        return value instanceof String && (type != String.class || value.equals(UNRESOLVED)) ? null : value;
    }
}
