package dev.headgate.jaxrs.internal;

import dev.headgate.http.RawRequest;
import dev.headgate.internal.http.HeldBody;
import dev.headgate.internal.http.VerifiedClaims;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.security.Principal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A JAX-RS request as core reads it, with whatever user and headers the application's filters have set. */
public abstract class RestView implements RawRequest {
    protected final ContainerRequestContext request;

    protected RestView(ContainerRequestContext request) {
        this.request = request;
    }

    @Override
    public String method() {
        return request.getMethod();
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

    /** HTTP/2 has no Host header. */
    @Override
    public @Nullable String host() {
        return request.getUriInfo().getBaseUri().getRawAuthority();
    }

    @Override
    public boolean hasRole(String role) {
        return request.getSecurityContext().isUserInRole(role);
    }

    @Override
    public @Nullable String claim(String name) {
        return VerifiedClaims.of(request.getSecurityContext().getUserPrincipal(), name);
    }

    @Override
    public byte @Nullable [] body() {
        HeldBody held = null;
        try {
            held = HeldBody.read(request.getEntityStream());
            request.setEntityStream(held);
        } catch (IllegalStateException e) {
            // Another has taken the stream; or the request is answered, and no handler needs it back.
        }
        return held == null ? null : held.whole();
    }

    /** Runtimes differ on whether a variable includes matrix parameters, which must not give a fresh key. */
    @Override
    public @Nullable String pathParameter(String name) {
        String value = request.getUriInfo().getPathParameters().getFirst(name);
        return value == null || value.indexOf(';') < 0 ? value : value.substring(0, value.indexOf(';'));
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type.isInstance(request) ? type.cast(request) : null;
    }
}
