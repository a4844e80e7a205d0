package com.example;

import jakarta.ws.rs.container.ContainerRequestContext;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** A filter that must run on the event loop, and so may follow no filter that does not. */
public class Detour {
    @ServerRequestFilter(nonBlocking = true, priority = 0)
    public void filter(ContainerRequestContext request) {}
}
