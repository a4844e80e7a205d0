package dev.headgate.jaxrs;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Response;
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

    private record Started(Host host, Deployment deployment, Resources resources) {}

    private volatile @Nullable Started running;

    static Enforcement of(Configuration configuration) {
        return (Enforcement)
                Objects.requireNonNull(configuration.getProperty(PROPERTY), "RateLimitFeature is not enabled");
    }

    synchronized Resources start(Supplier<Host> hosts, Configuration configuration, @Nullable Application application) {
        Started state = running;
        if (state != null) {
            return state.resources();
        }
        Host host = hosts.get();
        Deployment deployment = host.join((Headgate) configuration.getProperty(Deployment.ATTRIBUTE));
        Resources resources = new Resources(deployment.headgate().http());
        running = new Started(host, deployment, resources);
        resources.check(configuration, application);
        return resources;
    }

    Headgate headgate() {
        return Objects.requireNonNull(running, "the application has not started")
                .deployment()
                .headgate();
    }

    void close() {
        Started state = running;
        if (state != null) {
            state.deployment().close();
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
            visit = state.deployment().headgate().http().begin(new JaxRsView(request, state.host(), null));
            request.setProperty(Visit.ATTRIBUTE, visit);
            request.setProperty(Ending.PROPERTY, new Ending(visit, state.host().reportsEnd()));
        } else if (!(visit.view() instanceof JaxRsView view && view.request() == request)) {
            visit.readFrom(new JaxRsView(request, state.host(), visit.view()));
        }
        return visit;
    }

    /** A top-up is waited for in place: a suspended request resumes without the container's contexts. */
    void decide(ContainerRequestContext request, Visit visit, Phase stage) {
        if (visit.queues(stage)
                && Objects.requireNonNull(running).host().allowsAsync()
                && Suspension.isPossible(request)) {
            Suspension.decide(request, visit, stage);
        } else {
            passes(request, visit, stage, visit.decide(stage));
        }
    }

    /** Aborting, rather than throwing, runs the application's response filters but not its exception mappers. */
    static boolean passes(ContainerRequestContext request, Visit visit, Phase stage, @Nullable Reply reply) {
        if (reply != null || (stage == Phase.MAIN && visit.isOwned())) {
            visit.writeHeaders();
        }
        if (reply != null) {
            Response.ResponseBuilder response = Response.status(reply.status()).entity(reply.body());
            reply.headers().forEach(response::header);
            visit.exposeHeaders(response::header);
            request.abortWith(response.build());
        }
        return reply == null;
    }
}
