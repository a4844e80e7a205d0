package dev.headgate.jaxrs;

import dev.headgate.http.RawRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A JAX-RS request as core reads it, with whatever user and headers the application's filters have set.
 *
 * @param filtered whether the servlet filter has seen it, which knows its peer at less cost
 */
record JaxRsView(ContainerRequestContext request, Host host, boolean filtered) implements RawRequest {
    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        return host.path(request);
    }

    @Override
    public @Nullable String peer() {
        return filtered ? null : host.peer(request);
    }

    @Override
    public @Nullable String queryString() {
        return request.getUriInfo().getRequestUri().getRawQuery();
    }

    @Override
    public List<String> headers(String name) {
        List<String> lines = request.getHeaders().get(name);
        return lines == null ? List.of() : lines;
    }

    @Override
    public @Nullable String header(String name) {
        return request.getHeaders().getFirst(name);
    }

    @Override
    public @Nullable String principal() {
        return Optional.ofNullable(request.getSecurityContext().getUserPrincipal())
                .map(Principal::getName)
                .orElse(null);
    }

    /** Runtimes differ on whether a variable includes matrix parameters, which must not give a fresh key. */
    @Override
    public @Nullable String pathParameter(String name) {
        String value = request.getUriInfo().getPathParameters().getFirst(name);
        return value == null || value.indexOf(';') < 0 ? value : value.substring(0, value.indexOf(';'));
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        if (type.isInstance(request)) {
            return type.cast(request);
        }
        return !filtered && type.isInstance(host.request()) ? type.cast(host.request()) : null;
    }
}
