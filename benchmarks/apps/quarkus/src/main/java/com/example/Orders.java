package com.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

@Path("/orders")
public class Orders {
    private static final int AMPLE = 2_000_000_000;

    @GET
    @Produces("application/json")
    @RateLimit(name = "site", limit = AMPLE, per = "1m")
    @RateLimit(name = "endpoint", limit = AMPLE, per = "1m", by = By.ENDPOINT)
    @RateLimit(name = "tenant", limit = AMPLE, per = "1m", by = By.TENANT)
    @RateLimit(name = "user", limit = AMPLE, per = "1m", by = By.USER)
    @RateLimit(name = "ip", limit = AMPLE, per = "1m", by = By.IP)
    public String list() {
        return "{\"orders\":[]}";
    }
}
