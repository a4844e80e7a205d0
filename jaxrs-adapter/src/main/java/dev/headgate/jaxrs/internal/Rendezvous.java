package dev.headgate.jaxrs.internal;

import dev.headgate.internal.http.Inheritance;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where an application's resources and its OpenAPI document meet, in either order. Payara and Helidon make the document
 * when it is first asked for. WildFly and Open Liberty make it before any limiter exists, and serve what has become of
 * it since. The two have nothing in common but the adapter's class loader, so the state is static.
 */
public final class Rendezvous {
    /** Keeps the types of MicroProfile OpenAPI out of this class, which every application loads. */
    public interface RootListener {
        void found(Resources resources, String base, Class<?> root);
    }

    /** Weak, since an adapter that is outside the WAR outlives the application. */
    private static final Map<Resources, String> BASES = new WeakHashMap<>();

    private static final List<RootListener> DOCUMENTS = new ArrayList<>();

    private Rendezvous() {}

    public static synchronized void add(RootListener document) {
        DOCUMENTS.add(document);
        BASES.forEach((resources, base) -> resources.roots().forEach(root -> document.found(resources, base, root)));
    }

    static synchronized void add(Resources resources, @Nullable Application application) {
        BASES.put(resources, application == null ? "" : pathOf(application));
    }

    static synchronized void found(Resources resources, Class<?> root) {
        String base = BASES.get(resources);
        if (base != null) {
            DOCUMENTS.forEach(document -> document.found(resources, base, root));
        }
    }

    private static String pathOf(Object application) {
        return Inheritance.of(application.getClass()).stream()
                .flatMap(type -> Stream.ofNullable(type.getAnnotation(ApplicationPath.class)))
                .map(ApplicationPath::value)
                .findFirst()
                .orElseGet(() -> pathOfWrapped(application));
    }

    /** Jersey injects a {@code ResourceConfig} that wraps the application. */
    private static String pathOfWrapped(Object application) {
        if (!application.getClass().getName().startsWith("org.glassfish.jersey.")) {
            return "";
        }
        try {
            Object inner = application.getClass().getMethod("getApplication").invoke(application);
            return inner == null || inner.equals(application) ? "" : pathOf(inner);
        } catch (ReflectiveOperationException notWrapped) {
            return "";
        }
    }
}
