package dev.headgate.jaxrs;

import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;

/** Decides the per-address path rules of every request, before it is matched to a resource. */
@PreMatching
final class Entrance implements ContainerRequestFilter {
    private final Enforcement enforcement;

    Entrance(Enforcement enforcement) {
        this.enforcement = enforcement;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = enforcement.enter(request);
        if (visit != null) {
            enforcement.decide(request, visit, Phase.ADDRESS);
        }
    }
}
