package dev.headgate.containers.rest;

import jakarta.ws.rs.core.Application;
import java.util.Set;

/** A JAX-RS application that does not register the limiter. */
public class Api extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                Brochure.class,
                Control.class,
                Items.class,
                Jobs.class,
                Waits.class,
                Family.Implementation.class,
                Family.Cats.class,
                Family.Dogs.class,
                Family.Parent.class,
                Authentication.class,
                Cors.class);
    }

    @Override
    @SuppressWarnings("deprecation") // the only portable way to register a proxy
    public Set<Object> getSingletons() {
        return Set.of(new Family.Wrapped$$Proxy());
    }
}
