package com.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("/orders")
public class Orders {
    @GET
    @RateLimit(limit = 3, per = "1m", by = By.IP)
    public String list() {
        return "[]";
    }
}
