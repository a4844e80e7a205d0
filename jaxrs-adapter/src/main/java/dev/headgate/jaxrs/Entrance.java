package dev.headgate.jaxrs;

import dev.headgate.http.Stage;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;

/** Decides the per-address path rules of every request, before it is matched to a resource. */
@PreMatching
final class Entrance implements ContainerRequestFilter {
    private final Gate gate;

    Entrance(Gate gate) {
        this.gate = gate;
    }

    @Override
    public void filter(ContainerRequestContext request) {
        Visit visit = gate.enter(request);
        if (visit != null) {
            gate.decide(request, visit, Stage.ADDRESS);
        }
    }
}
