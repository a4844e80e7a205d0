package dev.headgate.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Map;

@Path("login/{name}")
@Produces(MediaType.APPLICATION_JSON)
public class Login {
    /** Five wrong passwords lock an account for a while, even if they arrive at once. Right ones are free. */
    @POST
    @Consumes(MediaType.APPLICATION_FORM_URLENCODED)
    @RateLimit(
            name = "shop-login",
            limit = 5,
            per = "1m",
            by = By.PATH + "name",
            fold = true,
            count = Count.FAILURES,
            ban = "15m")
    public Response submit(@PathParam("name") String name, @FormParam("password") @DefaultValue("") String password) {
        return Account.find(name, password)
                .map(account -> Response.ok(Map.of("name", account.name(), "plan", account.plan())))
                .orElseGet(() ->
                        Response.status(Response.Status.UNAUTHORIZED).entity(Map.of("error", "wrong name or password")))
                .build();
    }
}
