package dev.headgate.quarkus;

import dev.headgate.Headgate;
import dev.headgate.jaxrs.internal.Platform;
import io.quarkus.arc.Arc;

/** Tells {@code RateLimitFeature} that this extension does its work. */
public final class QuarkusPlatform implements Platform {
    @Override
    public Headgate headgate() {
        return Arc.container().instance(Headgate.class).get();
    }
}
