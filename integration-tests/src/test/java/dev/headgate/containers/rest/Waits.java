package dev.headgate.containers.rest;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.containers.rig.Rig;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;

/** Methods that run after a wait, and answer with what they know of their request. */
@Path("waits")
@Produces("text/plain")
public class Waits {
    @Context
    SecurityContext security;

    @Context
    UriInfo uri;

    /** The file has its rule, so that the other node has it too. */
    @GET
    @Path("burst")
    public String burst() {
        return served();
    }

    @GET
    @Path("line")
    @RateLimit(limit = 1, algorithm = Algorithm.CONCURRENCY, by = "noted", queue = "1m")
    public String line(@QueryParam("key") String key) {
        Rig.arrive("inside-" + key).join();
        return served();
    }

    @GET
    @Path("paced")
    @RateLimit(limit = 1, per = "500ms", by = By.USER, queue = "1m")
    public String paced() {
        return served();
    }

    private String served() {
        return "served " + security.getUserPrincipal().getName() + " "
                + uri.getQueryParameters().getFirst("key");
    }
}
