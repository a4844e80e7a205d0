package dev.headgate.servlet;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Goes on deciding a request after its wait, inside an ASYNC dispatch. The application's dimensions and fallbacks may
 * still have to run, and {@code AsyncContext.start} leaves out CDI's request scope. The container discovers it.
 */
public final class Resumption implements ServletContainerInitializer, Filter {
    private static final String NAME = "dev.headgate.servlet.Resumption";

    /** Runs tasks for a suspended request, and leaves it suspended. */
    static Executor of(AsyncContext suspended) {
        ServletRequest request = suspended.getRequest();
        ServletResponse response = suspended.getResponse();
        if (request.getServletContext().getAttribute(NAME) == null) {
            return suspended::start;
        }
        long timeoutMillis = suspended.getTimeout();
        return task -> {
            request.setAttribute(NAME, (Runnable) () -> {
                request.startAsync(request, response).setTimeout(timeoutMillis);
                task.run();
            });
            request.getAsyncContext().dispatch();
        };
    }

    @Override
    public void onStartup(@Nullable Set<Class<?>> types, ServletContext context) {
        FilterRegistration.Dynamic filter = context.addFilter(NAME, this);
        if (filter != null) {
            filter.setAsyncSupported(true);
            filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.ASYNC), false, "/*");
            context.setAttribute(NAME, true);
        }
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(NAME) instanceof Runnable task) {
            request.removeAttribute(NAME);
            task.run();
        } else {
            chain.doFilter(request, response);
        }
    }
}
