package dev.headgate.quarkus;

import dev.headgate.http.RawRequest;
import dev.headgate.internal.http.RequestPaths;
import dev.headgate.internal.http.VerifiedClaims;
import io.quarkus.vertx.http.runtime.security.QuarkusHttpUser;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request as the router knows it.
 *
 * @param rootPath the application's prefix, with a slash at each end
 */
record RoutedView(RoutingContext routing, String rootPath) implements RawRequest {
    @Override
    public String method() {
        return routing.request().method().name();
    }

    /** From the path that the router matched, so that no other spelling of it escapes a rule. */
    @Override
    public String path() {
        String path = routing.normalizedPath();
        return RequestPaths.normalise(path.substring(Math.min(rootPath.length() - 1, path.length())));
    }

    @Override
    public @Nullable String queryString() {
        return routing.request().query();
    }

    @Override
    public @Nullable String header(String name) {
        return routing.request().getHeader(name);
    }

    @Override
    public List<String> headers(String name) {
        return routing.request().headers().getAll(name);
    }

    @Override
    public @Nullable String peer() {
        SocketAddress peer = routing.request().remoteAddress();
        if (peer == null) {
            return null;
        }
        // One that Quarkus took from a forwarding header is only text.
        return peer.hostAddress() != null ? peer.hostAddress() : peer.host();
    }

    /** HTTP/2 has no Host header. */
    @Override
    public @Nullable String host() {
        HostAndPort authority = routing.request().authority();
        return authority == null ? null : authority.host();
    }

    @Override
    public boolean hasRole(String role) {
        return routing.user() instanceof QuarkusHttpUser user
                && user.getSecurityIdentity().hasRole(role);
    }

    @Override
    public @Nullable String principal() {
        return routing.user() instanceof QuarkusHttpUser user
                        && !user.getSecurityIdentity().isAnonymous()
                ? user.getSecurityIdentity().getPrincipal().getName()
                : null;
    }

    @Override
    public @Nullable String claim(String name) {
        return routing.user() instanceof QuarkusHttpUser user
                ? VerifiedClaims.of(user.getSecurityIdentity().getPrincipal(), name)
                : null;
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        return type.isInstance(routing) ? type.cast(routing) : null;
    }
}
