package com.example;

import io.vertx.core.Vertx;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.ext.Provider;
import org.jboss.resteasy.core.ResteasyContext;
import org.jboss.resteasy.core.interception.jaxrs.SuspendableContainerRequestContext;

/** An asynchronous filter, after which a request with X-Detour goes on from the event loop. */
@Provider
public class Detour implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
        if (request.getHeaderString("X-Detour") != null) {
            var suspendable = (SuspendableContainerRequestContext) request;
            suspendable.suspend();
            ResteasyContext.getContextData(Vertx.class).setTimer(200, id -> suspendable.resume());
        }
    }
}
