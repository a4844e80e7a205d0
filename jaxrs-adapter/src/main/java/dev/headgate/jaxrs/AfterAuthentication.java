package dev.headgate.jaxrs;

import dev.headgate.http.Stage;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;

/** Decides all remaining rules, of paths and annotations alike, just before the resource method runs. */
final class AfterAuthentication implements ContainerRequestFilter {
    private final Gate gate;

    AfterAuthentication(Gate gate) {
        this.gate = gate;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = gate.enter(request);
        if (visit != null) {
            gate.decide(request, visit, Stage.MAIN);
        }
    }
}
