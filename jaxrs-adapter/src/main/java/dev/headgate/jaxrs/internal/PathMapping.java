package dev.headgate.jaxrs.internal;

import dev.headgate.http.Endpoint;
import dev.headgate.internal.http.Inheritance;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A way to a resource method, as an OpenAPI document spells it.
 *
 * @param endpoints those whose rules a request meets on that way
 */
record PathMapping(String verb, String path, List<Endpoint> endpoints) {
    private static final Pattern VARIABLE = Pattern.compile("\\{\\s*([\\w.-]+)\\s*(?::(?:[^{}]|\\{[^{}]*})*)?}");

    /** The ways through a root resource that has been checked, and through its locators. */
    static Stream<PathMapping> of(Resources resources, Class<?> root) {
        return under(resources, List.of(root), pathOf(Inheritance.of(root)), List.of());
    }

    /** Without the patterns of variables, and with a slash before each segment. */
    static String normalize(String path) {
        return VARIABLE.matcher("/" + path)
                .replaceAll("{$1}")
                .replaceAll("/+", "/")
                .replaceFirst("/$", "");
    }

    private static Stream<PathMapping> under(
            Resources resources, List<Class<?>> trail, String base, List<Endpoint> met) {
        Class<?> type = trail.getLast();
        // The rules of a sub-resource that is returned as an interface depend on the instance.
        boolean known = resources.isChecked(type);
        return Inheritance.methods(type).stream().flatMap(method -> {
            String path = base + "/" + pathOf(Inheritance.declarations(type, method));
            if (!Resources.isLocator(type, method)) {
                return verbs(type, method)
                        .map(verb -> new PathMapping(
                                verb, normalize(path), known ? plus(met, resources.declare(type, method)) : met));
            }
            Class<?> child = Resources.target(method);
            return trail.contains(child)
                    ? Stream.empty()
                    : under(
                            resources,
                            plus(trail, child),
                            path,
                            known ? plus(met, resources.declareParent(type, child)) : met);
        });
    }

    private static Stream<String> verbs(Class<?> type, Method method) {
        return Resources.annotations(type, method)
                .flatMap(found -> Stream.ofNullable(found.annotationType().getAnnotation(HttpMethod.class)))
                .map(HttpMethod::value);
    }

    private static String pathOf(Collection<? extends AnnotatedElement> nearestFirst) {
        return nearestFirst.stream()
                .flatMap(carrier -> Stream.ofNullable(carrier.getAnnotation(Path.class)))
                .map(Path::value)
                .findFirst()
                .orElse("");
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
