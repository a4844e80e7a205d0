package dev.headgate.containers.app;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** The README's resource in an application that lists its classes. */
public class Readme extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(Orders.class);
    }

    @Path("/orders")
    public static class Orders {
        @GET
        @RateLimit(limit = 1000, per = "1m", by = By.USER)
        @RateLimit(limit = 2, per = "1h", by = By.IP)
        public String list() {
            return "[]";
        }
    }
}
