package dev.headgate.jaxrs;

import dev.headgate.jaxrs.internal.RestView;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JAX-RS request, with what only its host knows. */
final class JaxRsView extends RestView {
    private final Host host;
    private final boolean filtered;

    /** @param filtered whether the servlet filter has seen it, which knows its peer at less cost */
    JaxRsView(ContainerRequestContext request, Host host, boolean filtered) {
        super(request);
        this.host = host;
        this.filtered = filtered;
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
    public List<String> parameters(String name) {
        return filtered ? List.of() : host.parameters(name);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        T own = super.unwrap(type);
        return own == null && !filtered && type.isInstance(host.request()) ? type.cast(host.request()) : own;
    }
}
