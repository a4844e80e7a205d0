package dev.headgate.jaxrs;

import jakarta.annotation.PreDestroy;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.FeatureContext;
import org.jspecify.annotations.Nullable;

/** Puts the limiter's filters on each resource method. Public only because the runtime instantiates it. */
public class Binder implements DynamicFeature {
    @Context
    private @Nullable Application application;

    private @Nullable Gate gate;

    @Override
    public final void configure(ResourceInfo resource, FeatureContext context) {
        Gate shared = Gate.of(context.getConfiguration());
        gate = shared;
        Resources resources = shared.start(this::host, context.getConfiguration(), application);
        Operation operation = resources.operation(resource.getResourceClass(), resource.getResourceMethod());
        context.register(new BeforeAuthentication(shared, operation), Gate.FIRST);
        context.register(new AfterAuthentication(shared), Gate.LAST);
    }

    @PreDestroy
    public final void close() {
        if (gate != null) {
            gate.close();
        }
    }

    Host host() {
        return Host.PLAIN;
    }
}
