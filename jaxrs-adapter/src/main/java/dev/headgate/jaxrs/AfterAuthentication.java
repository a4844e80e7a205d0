package dev.headgate.jaxrs;

import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;

/** Decides all remaining rules, of paths and annotations alike, just before the resource method runs. */
final class AfterAuthentication implements ContainerRequestFilter {
    private final Enforcement enforcement;

    AfterAuthentication(Enforcement enforcement) {
        this.enforcement = enforcement;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = enforcement.enter(request);
        if (visit != null) {
            enforcement.decide(request, visit, Phase.ALL);
        }
    }
}
