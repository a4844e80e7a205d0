package com.example;

import dev.headgate.Headgate;
import dev.headgate.containers.rest.Wiring;
import dev.headgate.jaxrs.RateLimitFeature;
import io.micrometer.core.instrument.MeterRegistry;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;

@Singleton
public class Setup {
    void customize(@Observes Headgate.Builder builder, Basket basket) {
        Wiring.register(builder).dimension("basket", request -> basket.fill(request.query("key")));
    }

    void route(@Observes Router router) {
        router.get("/route").handler(routing -> routing.end("no resource"));
    }

    /** Quarkus adds it to its own registry. */
    @Produces
    @Singleton
    MeterRegistry meters() {
        return Wiring.METERS;
    }

    /** As code that was written for another runtime may do. */
    @Provider
    public static class Registration implements Feature {
        @Override
        public boolean configure(FeatureContext context) {
            return new RateLimitFeature().configure(context);
        }
    }
}
