package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.http.Phase;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Visit;
import dev.headgate.internal.Installation;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.jaxrs.internal.Resources;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.FeatureContext;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the filters of one JAX-RS application share. It starts when the runtime offers the first resource method. */
final class Enforcement {
    static final String PROPERTY = "dev.headgate.jaxrs.Enforcement";
    static final int FIRST = 1;
    /** Authentication filters often have no priority, which means {@code Priorities.USER}. */
    static final int LAST = 1_000_000;

    private static final String ERROR_DISPATCH = "jakarta.servlet.error.status_code";

    private record Started(Host host, Installation installation, Resources resources) {}

    private final FeatureContext feature;
    private volatile @Nullable Started running;

    Enforcement(FeatureContext feature) {
        this.feature = feature;
    }

    static Enforcement of(Configuration configuration) {
        return (Enforcement)
                Objects.requireNonNull(configuration.getProperty(PROPERTY), "RateLimitFeature is not enabled");
    }

    synchronized Resources start(
            Supplier<@Nullable Host> servlets, Configuration configuration, @Nullable Application application) {
        Started state = running;
        if (state != null) {
            return state.resources();
        }
        Host host = Objects.requireNonNullElseGet(servlets.get(), () -> PlainHost.under(feature));
        Installation installation = host.join((Headgate) configuration.getProperty(Deployment.ATTRIBUTE));
        Resources resources = new Resources(installation.headgate().http());
        running = new Started(host, installation, resources);
        try {
            if (!host.knowsPeers()) {
                RequestLimiter.of(installation.headgate().http()).refuseAddressRules();
            }
            resources.check(configuration, application);
        } catch (RuntimeException e) {
            // A runtime that fails to start destroys no provider.
            installation.close();
            throw e;
        }
        return resources;
    }

    Headgate headgate() {
        return started().installation().headgate();
    }

    @Nullable
    Object visit() {
        return started().host().property(Visit.ATTRIBUTE);
    }

    private Started started() {
        return Objects.requireNonNull(running, "the application has not started");
    }

    void close() {
        Started state = running;
        if (state != null) {
            state.installation().close();
        }
    }

    /** The request's visit, begun here unless the servlet filter has begun it; null if it is not to be charged. */
    @Nullable
    Visit enter(ContainerRequestContext request) {
        Started state = running;
        if (state == null || request.getProperty(ERROR_DISPATCH) != null) {
            return null;
        }
        Visit visit = (Visit) request.getProperty(Visit.ATTRIBUTE);
        if (visit == null) {
            visit = state.installation().headgate().http().begin(new JaxRsView(request, state.host(), false));
            request.setProperty(Visit.ATTRIBUTE, visit);
            request.setProperty(Ending.PROPERTY, new Ending(visit, state.host().reportsEnd()));
        }
        return visit;
    }

    void decide(ContainerRequestContext request, Visit visit, Phase phase) {
        Host host = started().host();
        var suspension = new Suspension(request, host);
        suspension.follow(visit.decide(phase, view(request), suspension));
    }

    /** Returns null before the application has started. */
    @Nullable
    RawRequest view(ContainerRequestContext request) {
        Started state = running;
        return state == null
                ? null
                : new JaxRsView(request, state.host(), request.getProperty(Ending.PROPERTY) == null);
    }
}
