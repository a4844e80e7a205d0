package dev.headgate.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** JAX-RS shows a request's properties only to filters. Without servlets, a resource gets at them through its runtime. */
interface CurrentRequest {
    @Nullable
    Object property(String name) throws ReflectiveOperationException;

    static CurrentRequest underResteasy(ClassLoader loader) throws ReflectiveOperationException {
        Class<?> type = loader.loadClass("org.jboss.resteasy.spi.HttpRequest");
        Method current = loader.loadClass("org.jboss.resteasy.core.ResteasyContext")
                .getMethod("getRequiredContextData", Class.class);
        Method attribute = type.getMethod("getAttribute", String.class);
        return name -> attribute.invoke(current.invoke(null, type), name);
    }

    static CurrentRequest underJersey(Object injector, Method inject) {
        return name ->
                ((ContainerRequestContext) inject.invoke(injector, ContainerRequestContext.class)).getProperty(name);
    }

    static CurrentRequest unknown(FeatureContext feature) {
        return name -> {
            throw new ClassNotFoundException(
                    "no way is known under " + feature.getClass().getName());
        };
    }
}
