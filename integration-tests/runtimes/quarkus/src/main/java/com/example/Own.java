package com.example;

import dev.headgate.Headgate;
import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import dev.headgate.containers.rig.Rig;
import io.quarkus.security.Authenticated;
import io.vertx.core.Context;
import jakarta.annotation.security.RolesAllowed;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** What only Quarkus has. Its scope and its interceptors put generated classes in front of it. */
@Path("own")
@Produces("text/plain")
@ApplicationScoped
public class Own {
    @Inject
    Basket basket;

    @Inject
    Headgate headgate;

    @GET
    @Path("door")
    @Authenticated
    public void door() {}

    @GET
    @Path("vault")
    @Authenticated
    public void vault() {}

    @GET
    @Path("office")
    @RolesAllowed("staff")
    @RateLimit(limit = 2, per = "1m", by = By.USER, count = Count.FAILURES)
    public void office() {}

    @GET
    @Path("mine")
    @Authenticated
    @RateLimit(limit = 1, per = "1m", by = By.USER)
    public void mine() {}

    @GET
    @Path("lounge")
    public void lounge() {}

    @POST
    @Path("echo")
    public String echo(String body) {
        return body;
    }

    @POST
    @Path("letter")
    @RateLimit(limit = 1, per = "1m", by = By.JSON + "/to")
    public CompletionStage<String> letter(String body) {
        return CompletableFuture.completedStage((Context.isOnEventLoopThread() ? "loop " : "worker ") + body);
    }

    @POST
    @Path("card")
    @RateLimit(limit = 1, per = "1m", by = By.FORM + "to")
    public CompletionStage<String> card(@FormParam("to") String to) {
        return CompletableFuture.completedStage("dear " + to);
    }

    @GET
    @Path("blocking")
    @RateLimit(limit = 1, algorithm = Algorithm.CONCURRENCY, by = "basket", queue = "1m")
    public String blocking(@QueryParam("key") String key) {
        Rig.arrive("inside-" + key).join();
        return whereAndWhat();
    }

    /** On quarkus-rest, its result makes it run on the event loop. */
    @GET
    @Path("staged")
    @RateLimit(limit = 1, algorithm = Algorithm.CONCURRENCY, by = "basket", queue = "1m")
    public CompletionStage<String> staged(@QueryParam("key") String key) {
        String answer = whereAndWhat();
        return Rig.arrive("inside-" + key).thenApply(opened -> answer);
    }

    @GET
    @Path("settings")
    public String settings() {
        return headgate.settings().region() + " " + headgate.settings().maxBlockedThreads() + " "
                + headgate.settings().redis().exactTimeout();
    }

    @Path("branch")
    @RateLimit(limit = 2, per = "1m")
    public Branch branch() {
        return new Branch();
    }

    private String whereAndWhat() {
        return (Context.isOnEventLoopThread() ? "loop " : "worker ") + basket.content();
    }

    public static class Branch {
        @GET
        public void get() {}
    }
}
