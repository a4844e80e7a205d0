package dev.headgate.quarkus;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.jaxrs.internal.RestReplies;
import dev.headgate.quarkus.Pending.Suspend;
import io.quarkus.arc.Arc;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import io.vertx.core.Context;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.ws.rs.ConstrainedTo;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.Map;
import java.util.Objects;
import org.jboss.resteasy.core.ResteasyContext;
import org.jboss.resteasy.core.interception.jaxrs.SuspendableContainerRequestContext;

/**
 * The filters for quarkus-resteasy. A wait holds its worker thread, since a request that RESTEasy resumes has lost its
 * request scope.
 */
public final class ClassicFilters {
    private static final String ROUTING = "dev.headgate.quarkus.routing";

    private ClassicFilters() {}

    /** Decides the per-address rules of the resource method. */
    @Priority(Steps.FIRST)
    @ConstrainedTo(RuntimeType.SERVER)
    public static final class ByAddress implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            decide(Phase.ADDRESS, request);
        }
    }

    /** Decides all other rules, and charges a request that was answered before it got that far. */
    @Priority(Steps.LAST)
    @ConstrainedTo(RuntimeType.SERVER)
    public static final class ByTheRest implements ContainerRequestFilter, ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            decide(Phase.ALL, request);
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            RoutedVisit routedVisit = reach(request);
            // What is left on the event loop is charged when the response has ended.
            if (routedVisit.owesUnreached() && !Context.isOnEventLoopThread()) {
                RestReplies.replace(response, routedVisit.decideUnreached(request));
            }
        }
    }

    private static void decide(Phase phase, ContainerRequestContext request) {
        RoutedVisit routedVisit = reach(request);
        if (!Context.isOnEventLoopThread()) {
            passes(phase, routedVisit, request);
            return;
        }
        // A filter of the application has suspended the request, and resumed it on the event loop.
        var suspendable = (SuspendableContainerRequestContext) request;
        Map<Class<?>, Object> contexts = ResteasyContext.getContextDataMap();
        suspendable.suspend();
        routedVisit
                .context()
                .executeBlocking(
                        () -> {
                            try (var pushed = ResteasyContext.addCloseableContextDataLevel(contexts)) {
                                if (passes(phase, routedVisit, request)) {
                                    suspendable.resume();
                                }
                            }
                            return null;
                        },
                        false)
                .onFailure(suspendable::resume);
    }

    private static boolean passes(Phase phase, RoutedVisit routedVisit, ContainerRequestContext request) {
        Reply decided = routedVisit.decide(phase, request, Suspend.NEVER).reply();
        Reply reply = phase == Phase.ALL ? steps().admit(routedVisit, decided) : decided;
        RestReplies.abort(request, reply);
        return reply == null;
    }

    /** The request keeps the router's context, which an asynchronous response's thread does not have. */
    private static RoutedVisit reach(ContainerRequestContext request) {
        RoutingContext routing = (RoutingContext) request.getProperty(ROUTING);
        if (routing == null) {
            routing = Objects.requireNonNullElseGet(
                    ResteasyContext.getContextData(RoutingContext.class),
                    // Under quarkus-undertow.
                    () -> Arc.container()
                            .instance(CurrentVertxRequest.class)
                            .get()
                            .getCurrent());
            request.setProperty(ROUTING, routing);
        }
        ResourceInfo resource = ResteasyContext.getContextData(ResourceInfo.class);
        return steps().reach(routing, resource, () -> request.getUriInfo().getMatchedResources());
    }

    private static Steps steps() {
        return Arc.container().instance(Steps.class).get();
    }
}
