package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.RequestPaths;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Servlet container.
 *
 * @param servletName the servlet that the runtime lives in, if it is one
 * @param request the runtime's proxy for the current request
 */
record ServletHost(ServletContext context, @Nullable String servletName, HttpServletRequest request, boolean reportsEnd)
        implements Host {
    @Override
    public Installation join(@Nullable Headgate supplied) {
        if (servletName != null) {
            context.setAttribute(Installation.frameworkMark(servletName), true);
        }
        String config = context.getInitParameter(Deployment.CONFIG_PARAMETER);
        return Installation.join(context::getAttribute, context::setAttribute, context::getResource, supplied, config);
    }

    @Override
    public String path(ContainerRequestContext ignored) {
        return RequestPaths.join(request.getServletPath(), request.getPathInfo());
    }

    @Override
    public @Nullable Object property(String name) {
        return request.getAttribute(name);
    }

    @Override
    public List<String> parameters(String name) {
        String[] values = request.getParameterValues(name);
        return values == null ? List.of() : List.of(values);
    }

    @Override
    public String peer(ContainerRequestContext current) {
        return current.getProperty(ServletLifecycle.PEER) instanceof String peer ? peer : request.getRemoteAddr();
    }

    /** What another filter keeps on the thread, such as the user, would be gone after the wait. */
    @Override
    public boolean allowsAsync() {
        return reportsEnd
                && request.isAsyncSupported()
                && request.getDispatcherType() != DispatcherType.FORWARD
                && request.getDispatcherType() != DispatcherType.INCLUDE
                && filters(context).allMatch("dev.headgate.servlet.RateLimitFilter"::equals);
    }

    @Override
    public Executor resumer() {
        return Redispatch.of(request.getAsyncContext());
    }

    /** The classes of the filters that act on requests. */
    static Stream<String> filters(ServletContext context) {
        return context.getFilterRegistrations().values().stream()
                .map(FilterRegistration::getClassName)
                .filter(name -> !Installation.isIdleFilter(name));
    }
}
