package dev.headgate.jaxrs;

import jakarta.ws.rs.client.ClientRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hears of a client's calls that end in an exception. Jakarta REST tells no filter of those, but Jersey has an interface
 * for it. It is implemented by a proxy, since this module depends on no runtime.
 */
record JerseyFailures(Consumer<ClientRequestContext> listener) implements InvocationHandler {
    private static final String CONTRACT = "org.glassfish.jersey.client.spi.PostInvocationInterceptor";

    /** Does nothing on another runtime. */
    static void tell(FeatureContext client, Consumer<ClientRequestContext> listener) {
        ClassLoader runtime = client.getClass().getClassLoader();
        try {
            if (client.getClass().getName().startsWith("org.glassfish.jersey.")) {
                Class<?>[] contract = {Class.forName(CONTRACT, false, runtime)};
                client.register(Proxy.newProxyInstance(runtime, contract, new JerseyFailures(listener)), contract);
            }
        } catch (ClassNotFoundException e) {
            // Permits then end with the rule's longest hold, as on other runtimes.
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
        return switch (method.getName()) {
            case "onException" -> {
                listener.accept((ClientRequestContext) arguments[0]);
                yield null;
            }
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> toString();
            default -> null;
        };
    }
}
