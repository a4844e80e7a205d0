package dev.headgate.containers.rest;

import dev.headgate.containers.rig.Rig;
import dev.headgate.jaxrs.RateLimitFeature;
import io.micrometer.core.instrument.FunctionCounter;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;

/** Lets a test in another process see and steer the application. */
@Path("control")
public class Control {
    @POST
    @Path("open/{gate}")
    public void open(@PathParam("gate") String gate) {
        Rig.open(gate);
    }

    @GET
    @Path("count/{event}")
    public Response count(@PathParam("event") String event) {
        return figure(Rig.count(event));
    }

    @GET
    @Path("threads")
    public Response threads() {
        return figure(Rig.threadsInAdapters());
    }

    @GET
    @Path("nodes")
    public Response nodes(@Context Configuration configuration) {
        return figure(RateLimitFeature.headgate(configuration).health().nodes());
    }

    @GET
    @Path("waits/{rule}")
    public Response waits(@PathParam("rule") String rule) {
        FunctionCounter waits =
                Wiring.METERS.find("headgate.waits").tag("rule", rule).functionCounter();
        return figure(waits == null ? 0 : (long) waits.count());
    }

    /** In a header, since some runtimes would send a body in chunks. */
    private static Response figure(long value) {
        return Response.noContent().header("X-Figure", value).build();
    }
}
