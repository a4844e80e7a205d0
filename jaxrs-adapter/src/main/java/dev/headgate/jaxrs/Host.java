package dev.headgate.jaxrs;

import dev.headgate.Headgate;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.RequestPaths;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What lies under the JAX-RS runtime. The defaults describe a server without servlets. */
interface Host {
    default Installation join(@Nullable Headgate supplied) {
        Map<String, Object> attributes = new HashMap<>();
        return Installation.join(attributes::get, attributes::put, path -> null, supplied, null);
    }

    /** The current request's path, as path rules see it. */
    default String path(ContainerRequestContext request) {
        return RequestPaths.normalise(request.getUriInfo().getRequestUri().getRawPath());
    }

    @Nullable
    String peer(ContainerRequestContext request);

    /** A property of the current request. */
    @Nullable
    Object property(String name);

    /** The values of a form that a servlet filter has had parsed. */
    default List<String> parameters(String name) {
        return List.of();
    }

    default boolean knowsPeers() {
        return true;
    }

    default @Nullable Object request() {
        return null;
    }

    default boolean allowsAsync() {
        return true;
    }

    /** Where the current request, which is suspended, goes on. That runs its resource method, so it needs a thread. */
    default Executor resumer() {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(task, "headgate-resume");
            thread.setContextClassLoader(loader);
            thread.setDaemon(true);
            thread.start();
        };
    }

    /** Whether {@link ServletLifecycle} hears of the end of each request. */
    default boolean reportsEnd() {
        return false;
    }
}
