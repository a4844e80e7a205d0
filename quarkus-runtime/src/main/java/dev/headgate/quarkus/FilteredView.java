package dev.headgate.quarkus;

import dev.headgate.jaxrs.internal.RestView;
import jakarta.ws.rs.container.ContainerRequestContext;
import org.jspecify.annotations.Nullable;

/** A request as a Jakarta REST filter knows it. */
final class FilteredView extends RestView {
    private final RoutedView routed;

    FilteredView(ContainerRequestContext request, RoutedView routed) {
        super(request);
        this.routed = routed;
    }

    @Override
    public String path() {
        return routed.path();
    }

    /** Quarkus serves queries that are not valid in a {@code URI}. */
    @Override
    public @Nullable String queryString() {
        return routed.queryString();
    }

    @Override
    public @Nullable String host() {
        return routed.host();
    }

    @Override
    public @Nullable String peer() {
        return routed.peer();
    }
}
