package dev.headgate.containers.rest;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.containers.rig.Rig;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Each method ends in another way, once its gate is open. */
@Path("jobs")
@Produces("text/plain")
@RateLimit(name = "jobs", limit = 1, algorithm = Algorithm.CONCURRENCY, by = By.QUERY + "key")
public class Jobs {
    @GET
    @Path("quick")
    public void quick() {}

    @GET
    @Path("blocking")
    public String blocking(@QueryParam("gate") String gate) {
        Rig.arrive(gate).join();
        return "done";
    }

    @GET
    @Path("throwing")
    public String throwing(@QueryParam("gate") String gate) {
        Rig.arrive(gate).join();
        throw new IllegalStateException("thrown on purpose");
    }

    @GET
    @Path("suspended")
    public void suspended(@QueryParam("gate") String gate, @Suspended AsyncResponse response) {
        var _ = Rig.arrive(gate).thenRunAsync(() -> response.resume("done"));
    }

    @GET
    @Path("resumed-at-once")
    public void resumedAtOnce(@QueryParam("gate") String gate, @Suspended AsyncResponse response) {
        Rig.arrive(gate).join();
        response.resume("done");
    }

    @GET
    @Path("timing-out")
    public void timingOut(@QueryParam("gate") String gate, @Suspended AsyncResponse response) {
        Rig.arrive(gate).join();
        response.setTimeout(20, TimeUnit.MILLISECONDS);
    }

    @GET
    @Path("staged")
    public CompletionStage<String> staged(@QueryParam("gate") String gate) {
        return Rig.arrive(gate).thenApplyAsync(opened -> "done");
    }

    @GET
    @Path("empty")
    public void empty(@QueryParam("gate") String gate, @Suspended AsyncResponse response) {
        var _ = Rig.arrive(gate)
                .thenRunAsync(() -> response.resume(Response.noContent().build()));
    }

    @GET
    @Path("events")
    @Produces(MediaType.SERVER_SENT_EVENTS)
    public void events(@QueryParam("gate") String gate, @Context SseEventSink sink, @Context Sse sse) {
        OutboundSseEvent event = sse.newEvent("tick");
        var _ = sink.send(event).thenCompose(sent -> Rig.arrive(gate)).thenRunAsync(() -> {
            try (AutoCloseable closing = sink) {
                var ignored = sink.send(event);
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
    }

    @GET
    @Path("streamed")
    public StreamingOutput streamed(@QueryParam("gate") String gate) {
        return out -> {
            out.flush();
            Rig.arrive(gate).join();
            for (int i = 0; i < 100; i++) {
                out.write(new byte[10_000]);
            }
        };
    }
}
