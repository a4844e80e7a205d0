package dev.headgate.jaxrs;

import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import dev.headgate.jaxrs.internal.ResourceMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;

/** Adds a resource method's rules to the visit, and decides those by address or by the body. */
final class BeforeAuthentication implements ContainerRequestFilter {
    private final Enforcement enforcement;
    private final ResourceMethod operation;

    BeforeAuthentication(Enforcement enforcement, ResourceMethod operation) {
        this.enforcement = enforcement;
        this.operation = operation;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = enforcement.enter(request);
        if (visit != null) {
            operation.reach(visit, request.getUriInfo().getMatchedResources());
            enforcement.decide(request, visit, Phase.BODY);
        }
    }
}
