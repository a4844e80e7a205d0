package dev.headgate.jaxrs.internal;

import dev.headgate.http.Endpoint;
import dev.headgate.http.HttpLimiter;
import dev.headgate.internal.http.Inheritance;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.rule.ConfigException;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the annotations of resource classes, and refuses those that could never be enforced. */
public final class Resources {
    private record Pair(Class<?> type, Object member) {}

    private final HttpLimiter limiter;
    private final Set<Class<?>> checked = ConcurrentHashMap.newKeySet();
    // Jersey offers the methods of a sub-resource again and again.
    private final Map<Pair, ResourceMethod> operations = new ConcurrentHashMap<>();
    private final Map<Pair, Endpoint> parents = new ConcurrentHashMap<>();

    public Resources(HttpLimiter limiter) {
        this.limiter = limiter;
    }

    /** Checks the root resources at start-up, since the runtime offers neither implementations nor locators. */
    @SuppressWarnings("deprecation") // applications still list singletons
    public void check(Configuration configuration, @Nullable Application application) {
        Rendezvous.add(this, application);
        Set<Class<?>> known = new HashSet<>(configuration.getClasses());
        configuration.getInstances().forEach(instance -> known.add(instance.getClass()));
        if (application != null) {
            known.addAll(application.getClasses());
            application.getSingletons().forEach(instance -> known.add(instance.getClass()));
        }
        known.stream().filter(Resources::isRoot).forEach(this::check);
    }

    public ResourceMethod operation(Class<?> type, Method method) {
        ResourceMethod operation =
                operations.computeIfAbsent(new Pair(type, method), key -> new ResourceMethod(this, type, method));
        if (!type.isInterface() || checked.stream().noneMatch(type::isAssignableFrom)) {
            operation.endpoint(type);
        }
        return operation;
    }

    Endpoint endpoint(Class<?> instanceType, Method method) {
        Class<?> type = Inheritance.unproxied(instanceType);
        check(type);
        return declare(type, method);
    }

    /** The rules of a resource, and of its locator, for a request that it passes on to a sub-resource. */
    Endpoint parent(Class<?> instanceType, Class<?> child) {
        return parents.computeIfAbsent(new Pair(instanceType, child), key -> {
            Class<?> type = Inheritance.unproxied(instanceType);
            check(type);
            return declareParent(type, child);
        });
    }

    Endpoint declareParent(Class<?> type, Class<?> child) {
        List<Method> locators = Inheritance.limitedMethods(type).stream()
                .filter(method -> isLocator(type, method) && target(method).isAssignableFrom(child))
                .toList();
        return limiter.endpoint(type.getName(), type, locators, List.of());
    }

    Endpoint declare(Class<?> type, Method method) {
        return limiter.endpoint(Inheritance.describe(type, method), type, List.of(), List.of(method));
    }

    /** Declares the rules of a resource and of the sub-resources that it leads to. */
    public void check(Class<?> instanceType) {
        Class<?> type = Inheritance.unproxied(instanceType);
        if (!checked.add(type)) {
            return;
        }
        try {
            Inheritance.limitedMethods(type).forEach(method -> checkPlace(type, method));
            for (Method method : Inheritance.methods(type)) {
                if (isResourceMethod(type, method) || isLocator(type, method)) {
                    Endpoint endpoint = declare(type, method);
                    // A sub-resource may use the variables of whichever locator leads to it.
                    if (isRoot(type)) {
                        limiter.checkVariables(endpoint, template(type, method));
                    }
                }
                // A sub-resource is otherwise seen only at its first request, which is too late to stop start-up.
                if (isLocator(type, method) && !target(method).isInterface()) {
                    check(target(method));
                }
            }
        } catch (ConfigException e) {
            checked.remove(type);
            throw e;
        }
        if (isRoot(type)) {
            Rendezvous.found(this, type);
        }
    }

    boolean isChecked(Class<?> type) {
        return checked.contains(type);
    }

    /** The root resources that have been checked. */
    Stream<Class<?>> roots() {
        return checked.stream().filter(Resources::isRoot);
    }

    RequestLimiter limiter() {
        return RequestLimiter.of(limiter);
    }

    private static void checkPlace(Class<?> type, Method method) {
        String refusal = Inheritance.describe(type, method) + ": @RateLimit cannot be enforced here, because ";
        if (isLocator(type, method)) {
            if (hasRival(type, method)) {
                throw new ConfigException(refusal + "another locator can return the same class. "
                        + "Put it on the sub-resource's class or methods.");
            }
        } else if (!isResourceMethod(type, method)) {
            throw new ConfigException(refusal + "the method handles no requests. "
                    + "Put it on a resource method, or call Headgate.tryAcquire.");
        }
    }

    /** A request shows which resources it passed, but not through which locators: their results must tell. */
    private static boolean hasRival(Class<?> type, Method locator) {
        List<Method> same = Inheritance.declarations(type, locator);
        return Inheritance.methods(type).stream()
                .filter(other -> !same.contains(other) && isLocator(type, other))
                .anyMatch(other -> target(other).isAssignableFrom(target(locator))
                        || target(locator).isAssignableFrom(target(other)));
    }

    static Class<?> target(Method locator) {
        if (locator.getReturnType() != Class.class) {
            return locator.getReturnType();
        }
        return locator.getGenericReturnType() instanceof ParameterizedType generic
                        && generic.getActualTypeArguments()[0] instanceof Class<?> named
                ? named
                : Object.class;
    }

    /** Whether the type has a method that a runtime can send a request to, as a root or as a sub-resource. */
    public static boolean isResource(Class<?> type) {
        return Inheritance.methods(type).stream()
                .anyMatch(method -> isResourceMethod(type, method) || isLocator(type, method));
    }

    private static boolean isRoot(Class<?> type) {
        return Inheritance.of(type).stream().anyMatch(carrier -> carrier.isAnnotationPresent(Path.class));
    }

    private static String template(Class<?> type, Method method) {
        return Stream.concat(Inheritance.of(type).stream(), Inheritance.declarations(type, method).stream())
                .flatMap(carrier -> Stream.ofNullable(carrier.getAnnotation(Path.class)))
                .map(Path::value)
                .collect(Collectors.joining("/"));
    }

    private static boolean isResourceMethod(Class<?> type, Method method) {
        return annotations(type, method).anyMatch(a -> a.annotationType().isAnnotationPresent(HttpMethod.class));
    }

    static boolean isLocator(Class<?> type, Method method) {
        return annotations(type, method).anyMatch(Path.class::isInstance) && !isResourceMethod(type, method);
    }

    static Stream<Annotation> annotations(Class<?> type, Method method) {
        return Inheritance.declarations(type, method).stream()
                .flatMap(declaration -> Arrays.stream(declaration.getAnnotations()));
    }
}
