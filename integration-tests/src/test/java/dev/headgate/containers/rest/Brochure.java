package dev.headgate.containers.rest;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import org.eclipse.microprofile.openapi.annotations.headers.Header;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;

/** Operations that differ in what the OpenAPI document says of them. */
@Path("/brochure/")
public class Brochure {
    @GET
    @Path("own")
    @RateLimit(limit = 1, per = "1m")
    @APIResponse(
            responseCode = "429",
            description = "Slow down",
            headers = @Header(name = "retry-after", description = "Ours"))
    public String own() {
        return "";
    }

    @GET
    @Path("pages/{number: [0-9]{1,3}}")
    @RateLimit(algorithm = Algorithm.ADAPTIVE)
    public String page(@PathParam("number") String number) {
        return number;
    }

    @POST
    @Path("own")
    @RateLimit(limit = 1, per = "1m", mode = Mode.SHADOW)
    public String watched() {
        return "";
    }

    /** Its path ends like that of a limited resource. */
    @GET
    @Path("cats")
    public String cats() {
        return "";
    }
}
