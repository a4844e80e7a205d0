package dev.headgate.containers.rest;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.jaxrs.RateLimitFeature;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;

@Path("items")
public class Items {
    @GET
    @Path("one")
    @RateLimit(name = "one", limit = 2, per = "1m", by = By.USER)
    public String one() {
        return "one";
    }

    @GET
    @Path("completion")
    @RateLimit(name = "completions", limit = 100, per = "1h", by = By.IP)
    @RateLimit(name = "tokens", limit = 1000, per = "1h", cost = 100, by = By.USER)
    public StreamingOutput completion(@Context Configuration configuration) {
        Decision decision = RateLimitFeature.decision(configuration);
        return out -> {
            out.flush();
            decision.settle(450);
        };
    }

    @GET
    @Path("guarded")
    @RateLimit(name = "guard", limit = 3, per = "1m", by = By.IP)
    @RateLimit(name = "guarded-user", limit = 1, per = "1m", by = By.USER)
    public String guarded() {
        return "guarded";
    }

    @GET
    @Path("team")
    @RateLimit(name = "member", limit = 1, per = "1m", by = By.USER)
    public String team() {
        return "team";
    }

    @GET
    @Path("shared")
    @RateLimit(name = "both-ways")
    public String shared() {
        return "shared";
    }

    @GET
    @Path("tuned")
    @RateLimit(name = "tuned", limit = 100, per = "1m")
    public String tuned() {
        return "tuned";
    }

    @GET
    @Path("keyed")
    @RateLimit(limit = 1, per = "1m", by = By.API_KEY, whenMissing = WhenMissing.REJECT)
    public String keyed() {
        return "keyed";
    }

    @GET
    @Path("news")
    @RateLimit(limit = 1, per = "1m", fallback = "stale")
    public String news() {
        return "today's news";
    }

    @GET
    @Path("by-id/{id}")
    @RateLimit(limit = 1, per = "1m", by = By.PATH + "id")
    public String byId(@PathParam("id") String id) {
        return id;
    }

    @GET
    @Path("plain/a/{id}")
    public String plainA(@PathParam("id") String id) {
        return id;
    }

    @GET
    @Path("plain/b")
    public String plainB() {
        return "b";
    }

    @POST
    @Path("login")
    @RateLimit(limit = 2, per = "1m", by = By.QUERY + "name", fold = true, count = Count.FAILURES)
    public Response login(@FormParam("password") String password) {
        return Response.status("right".equals(password) ? 200 : 401).entity("").build();
    }

    @GET
    @Path("direct")
    public String direct(@Context Configuration configuration) {
        return "allowed: "
                + RateLimitFeature.headgate(configuration)
                        .tryAcquire("direct", "key")
                        .allowed();
    }

    @GET
    @Path("by-address")
    @RateLimit(name = "by-address", limit = 1, per = "1m", by = By.IP)
    public String byAddress() {
        return "by address";
    }
}
