package dev.headgate.jaxrs;

import jakarta.servlet.ServletConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.core.Context;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The binder where the Servlet API is on the class path. Public only because the runtime instantiates it. */
public final class ServletBinder extends Binder {
    @Context
    private @Nullable ServletContext context;

    @Context
    private @Nullable ServletConfig servlet;

    @Context
    private @Nullable HttpServletRequest request;

    @Override
    @Nullable
    Host host() {
        ServletContext injected = context;
        ServletConfig config = servlet;
        // Asking for the context by a call gets the real one from behind the runtime's thread-bound proxy.
        ServletContext real = config == null ? null : ifPresent(config::getServletContext);
        ServletContext usable = real != null ? real : injected;
        if (usable == null || request == null || ifPresent(usable::getContextPath) == null) {
            return null;
        }
        String name = config == null ? null : ifPresent(config::getServletName);
        return new ServletHost(usable, name, request, usable.getAttribute(ServletLifecycle.INSTALLED) != null);
    }

    /** RESTEasy injects a proxy even for what it does not have, and the proxy throws. */
    private static <T> @Nullable T ifPresent(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException absent) {
            return null;
        }
    }
}
