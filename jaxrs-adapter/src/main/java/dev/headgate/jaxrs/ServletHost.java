package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.RequestPaths;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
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
    public String peer(ContainerRequestContext current) {
        return current.getProperty(ServletLifecycle.PEER) instanceof String peer ? peer : request.getRemoteAddr();
    }

    @Override
    public boolean allowsAsync() {
        return request.isAsyncSupported();
    }
}
