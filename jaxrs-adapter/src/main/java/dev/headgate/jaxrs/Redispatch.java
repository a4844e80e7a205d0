package dev.headgate.jaxrs;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.Executor;

/**
 * Takes up a suspended request inside an ASYNC dispatch. Only a dispatch gets all of the container's contexts back:
 * {@code AsyncContext.start} leaves out CDI's request scope. Public only because the container may inject it.
 */
public final class Redispatch implements Filter {
    static final String NAME = "dev.headgate.jaxrs.Redispatch";

    static void install(ServletContext context) {
        FilterRegistration.Dynamic filter = context.addFilter(NAME, new Redispatch());
        if (filter != null) {
            filter.setAsyncSupported(true);
            filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.ASYNC), false, "/*");
        }
    }

    /** Runs each task in a dispatch of its own, and leaves the request suspended. */
    static Executor of(AsyncContext suspended) {
        ServletRequest request = suspended.getRequest();
        return task -> {
            request.setAttribute(NAME, task);
            request.getAsyncContext().dispatch();
        };
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(NAME) instanceof Runnable task) {
            request.removeAttribute(NAME);
            // RESTEasy completes the request, and keeps its own time.
            request.startAsync().setTimeout(0);
            task.run();
        } else {
            chain.doFilter(request, response);
        }
    }
}
