package dev.headgate.jaxrs;

import dev.headgate.jaxrs.internal.ResourceMethod;
import dev.headgate.jaxrs.internal.Resources;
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

    private @Nullable Enforcement enforcement;

    @Override
    public final void configure(ResourceInfo resource, FeatureContext context) {
        Enforcement shared = Enforcement.of(context.getConfiguration());
        enforcement = shared;
        Resources resources = shared.start(this::host, context.getConfiguration(), application);
        ResourceMethod operation = resources.operation(resource.getResourceClass(), resource.getResourceMethod());
        context.register(new BeforeAuthentication(shared, operation), Enforcement.FIRST);
        context.register(new AfterAuthentication(shared), Enforcement.LAST);
    }

    @PreDestroy
    public final void close() {
        if (enforcement != null) {
            enforcement.close();
        }
    }

    /** Null where there are no servlets. */
    @Nullable
    Host host() {
        return null;
    }
}
