package dev.headgate.example;

import jakarta.ws.rs.core.Application;
import java.util.Map;
import java.util.Set;

/** The resources under /api. Headgate needs no registration. */
public final class ShopApi extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(
                Products.class,
                Orders.class,
                Exports.class,
                Usage.class,
                Login.class,
                Authentication.class,
                CustomersOnly.Guard.class);
    }

    @Override
    public Map<String, Object> getProperties() {
        return Map.of("jersey.config.server.wadl.disableWadl", true);
    }
}
