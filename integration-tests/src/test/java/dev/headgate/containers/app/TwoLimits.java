package dev.headgate.containers.app;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** One resource whose rule by address frees a client long before its other rule does, and one without annotations. */
public final class TwoLimits extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(Resource.class);
    }

    @Path("/")
    public static class Resource {
        @GET
        @Path("annotated")
        @RateLimit(limit = 2, per = "1m", by = By.IP)
        @RateLimit(limit = 2, per = "1h")
        public String annotated() {
            return "served";
        }

        @GET
        @Path("plain")
        public String plain() {
            return "served";
        }
    }
}
