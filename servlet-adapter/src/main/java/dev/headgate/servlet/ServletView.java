package dev.headgate.servlet;

import dev.headgate.http.RawRequest;
import dev.headgate.internal.http.HeldBody;
import dev.headgate.internal.http.RequestPaths;
import dev.headgate.internal.http.VerifiedClaims;
import jakarta.servlet.http.HttpServletRequest;
import java.security.Principal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A servlet request as core reads it. */
record ServletView(HttpServletRequest request, Map<?, ?> pathVariables) implements RawRequest {
    @Override
    public String method() {
        return request.getMethod();
    }

    @Override
    public String path() {
        return RequestPaths.join(request.getServletPath(), request.getPathInfo());
    }

    @Override
    public @Nullable String queryString() {
        return request.getQueryString();
    }

    @Override
    public @Nullable String header(String name) {
        return request.getHeader(name);
    }

    @Override
    public List<String> headers(String name) {
        return Collections.list(request.getHeaders(name));
    }

    @Override
    public @Nullable String peer() {
        return request.getRemoteAddr();
    }

    @Override
    public @Nullable String principal() {
        Principal user = request.getUserPrincipal();
        return user == null ? null : user.getName();
    }

    /** HTTP/2 has no Host header. */
    @Override
    public String host() {
        return request.getServerName();
    }

    @Override
    public boolean hasRole(String role) {
        return request.isUserInRole(role);
    }

    @Override
    public @Nullable String claim(String name) {
        return VerifiedClaims.of(request.getUserPrincipal(), name);
    }

    @Override
    public byte @Nullable [] body() {
        return request.getAttribute(HeldBody.ATTRIBUTE) instanceof Supplier<?> kept ? (byte[]) kept.get() : null;
    }

    @Override
    public List<String> parameters(String name) {
        String[] values = request.getParameterValues(name);
        return values == null ? List.of() : List.of(values);
    }

    @Override
    public @Nullable String pathParameter(String name) {
        return (String) pathVariables.get(name);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type.isInstance(request) ? type.cast(request) : null;
    }
}
