package dev.headgate.jaxrs;

import dev.headgate.http.Stage;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;

/** Adds a resource method's rules to the visit, and decides those that are per address. */
final class BeforeAuthentication implements ContainerRequestFilter {
    private final Gate gate;
    private final Operation operation;

    BeforeAuthentication(Gate gate, Operation operation) {
        this.gate = gate;
        this.operation = operation;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = gate.enter(request);
        if (visit != null) {
            operation.reach(visit, request.getUriInfo().getMatchedResources());
            gate.decide(request, visit, Stage.ADDRESS);
        }
    }
}
