package dev.headgate.internal.http;

import dev.headgate.rule.ConfigException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The types of a container's beans that carry {@code @RateLimit}, of which each needs an adapter to enforce it. */
public final class Beans {
    private final Set<Class<?>> limited = ConcurrentHashMap.newKeySet();

    public void add(Type type) {
        try {
            if ((type instanceof ParameterizedType generic ? generic.getRawType() : type) instanceof Class<?> raw
                    && Inheritance.isLimited(raw)) {
                limited.add(raw);
            }
        } catch (LinkageError e) {
            // A library's bean whose methods mention an optional dependency.
        }
    }

    /** Throws with every problem. A type that another extends is judged there, since that may be a resource. */
    public void check() {
        String problems = limited.stream()
                .filter(type -> limited.stream().noneMatch(other -> other != type && type.isAssignableFrom(other)))
                .flatMap(Beans::problem)
                .sorted()
                .collect(Collectors.joining("\n"));
        if (!problems.isEmpty()) {
            throw new ConfigException(problems);
        }
    }

    /** The adapters check the methods of the classes that they serve. */
    private static Stream<String> problem(Class<?> type) {
        Set<Class<?>> lineage = Inheritance.of(type);
        if (lineage.stream().anyMatch(parent -> parent.getName().equals("jakarta.servlet.Servlet"))) {
            return needs(type, "dev/headgate/servlet/RateLimitFilter.class", "headgate-servlet-adapter");
        }
        if (type.isInterface() && has(Stream.of(type), ".*[.$]RegisterRestClient")) {
            return Stream.of(ofClient(type.getName()));
        }
        if (has(Inheritance.methods(type).stream(), "jakarta\\.ws\\.rs\\.(Path|HttpMethod)")) {
            return needs(type, "dev/headgate/jaxrs/RateLimitFeature.class", "headgate-jaxrs-adapter");
        }
        if (has(lineage.stream(), "org\\.springframework\\.stereotype\\.Controller")) {
            return needs(type, "dev/headgate/spring/HeadgateCustomizer.class", "headgate-spring-boot-starter");
        }
        String place = Inheritance.limitedMethods(type).stream()
                .map(method -> Inheritance.describe(type, method))
                .findFirst()
                .orElse(type.getName());
        return Stream.of(place + ": @RateLimit cannot be enforced here, because the bean handles no requests. "
                + "Put it on a resource or a servlet, or call Headgate.tryAcquire.");
    }

    public static String ofClient(String type) {
        return type + ": @RateLimit cannot be enforced on a REST client. Call Headgate.tryAcquire before you use it.";
    }

    private static Stream<String> needs(Class<?> type, String file, String adapter) {
        return type.getClassLoader().getResource(file) != null
                ? Stream.empty()
                : Stream.of(type.getName() + ": @RateLimit cannot be enforced here without " + adapter + ".");
    }

    /** Looks at annotations of annotations too. */
    private static boolean has(Stream<? extends AnnotatedElement> elements, String annotation) {
        return elements.flatMap(element -> Arrays.stream(element.getAnnotations()))
                .flatMap(found -> Stream.concat(
                        Stream.of(found), Arrays.stream(found.annotationType().getAnnotations())))
                .anyMatch(found -> found.annotationType().getName().matches(annotation));
    }
}
