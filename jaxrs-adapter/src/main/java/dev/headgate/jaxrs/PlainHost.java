package dev.headgate.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A server without servlets. JAX-RS has no word for the client's address, so it is read by reflection from the
 * server's own request.
 *
 * @param source null if the server does not tell
 * @param getters the way from the source's object to the address
 */
record PlainHost(@Nullable RequestFinder source, List<Method> getters, CurrentRequest current) implements Host {
    private static final String RESTEASY_FEATURE = "org.jboss.resteasy.";
    private static final String RESTEASY_REQUEST =
            "org.jboss.resteasy.core.interception.jaxrs.PreMatchContainerRequestContext";

    /** The requests that Jersey's containers offer for injection, each with its getters. */
    private static final Map<String, String> JERSEY_REQUESTS = Map.of(
            "io.helidon.webserver.http.ServerRequest", "remotePeer.address",
            "org.glassfish.grizzly.http.server.Request", "getRemoteAddr",
            "org.eclipse.jetty.server.Request", "getConnectionMetaData.getRemoteSocketAddress");

    interface RequestFinder {
        @Nullable
        Object of(ContainerRequestContext request) throws ReflectiveOperationException;
    }

    /** Finds out which server runs the feature. One that is merely on the class path does not count. */
    static PlainHost under(FeatureContext feature) {
        ClassLoader loader = feature.getClass().getClassLoader();
        try {
            if (feature.getClass().getName().startsWith(RESTEASY_FEATURE)) {
                Class<?> type = loader.loadClass(RESTEASY_REQUEST);
                return new PlainHost(
                        request -> request,
                        getters(type, "getHttpRequest.getRemoteAddress"),
                        CurrentRequest.underResteasy(loader));
            }
            return underJersey(feature, loader);
        } catch (ReflectiveOperationException anotherRuntime) {
            return new PlainHost(null, List.of(), CurrentRequest.unknown(feature));
        }
    }

    @Override
    public @Nullable Object property(String name) {
        try {
            return current.property(name);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The runtime did not tell the current request", e);
        }
    }

    @Override
    public boolean knowsPeers() {
        return source != null;
    }

    @Override
    public @Nullable String peer(ContainerRequestContext request) {
        try {
            Object value = source == null ? null : source.of(request);
            for (Method getter : getters) {
                value = value == null ? null : getter.invoke(value);
            }
            if (value instanceof InetSocketAddress socket) {
                return socket.isUnresolved()
                        ? socket.getHostString()
                        : socket.getAddress().getHostAddress();
            }
            return value instanceof String address ? address : null;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The server did not tell the client's address", e);
        }
    }

    private static PlainHost underJersey(FeatureContext feature, ClassLoader loader)
            throws ReflectiveOperationException {
        Method finder = loader.loadClass("org.glassfish.jersey.InjectionManagerProvider")
                .getMethod("getInjectionManager", FeatureContext.class);
        Object injector = finder.invoke(null, feature);
        Method inject = finder.getReturnType().getMethod("getInstance", Class.class);
        CurrentRequest current = CurrentRequest.underJersey(injector, inject);
        for (var offer : JERSEY_REQUESTS.entrySet()) {
            Class<?> type = offered(offer.getKey(), loader, injector, inject);
            if (type != null) {
                return new PlainHost(
                        request -> inject.invoke(injector, type), getters(type, offer.getValue()), current);
            }
        }
        return new PlainHost(null, List.of(), current);
    }

    /** Outside a request, a type that is offered gives a proxy or an exception, and any other gives null. */
    private static @Nullable Class<?> offered(String name, ClassLoader loader, Object injector, Method inject)
            throws IllegalAccessException {
        Class<?> type = null;
        try {
            type = loader.loadClass(name);
            return inject.invoke(injector, type) == null ? null : type;
        } catch (ClassNotFoundException | InvocationTargetException e) {
            return type;
        }
    }

    private static List<Method> getters(Class<?> first, String names) throws NoSuchMethodException {
        List<Method> getters = new ArrayList<>();
        Class<?> type = first;
        for (String name : names.split("\\.", -1)) {
            Method getter = type.getMethod(name);
            getters.add(getter);
            type = getter.getReturnType();
        }
        return getters;
    }
}
