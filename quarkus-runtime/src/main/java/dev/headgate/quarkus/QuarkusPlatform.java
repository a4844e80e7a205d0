package dev.headgate.quarkus;

import dev.headgate.Headgate;
import dev.headgate.http.Visit;
import dev.headgate.jaxrs.internal.Platform;
import io.quarkus.arc.Arc;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import org.jspecify.annotations.Nullable;

/** Tells {@code RateLimitFeature} that this extension does its work. */
public final class QuarkusPlatform implements Platform {
    @Override
    public Headgate headgate() {
        return Arc.container().instance(Headgate.class).get();
    }

    @Override
    public @Nullable Visit visit() {
        RoutedVisit routed = Arc.container()
                .instance(CurrentVertxRequest.class)
                .get()
                .getCurrent()
                .get(RoutedVisit.KEY);
        return routed == null ? null : routed.visit();
    }
}
