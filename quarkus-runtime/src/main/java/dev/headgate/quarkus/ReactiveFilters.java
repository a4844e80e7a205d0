package dev.headgate.quarkus;

import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.jaxrs.internal.RestReplies;
import dev.headgate.quarkus.Pending.Suspend;
import io.quarkus.runtime.ExecutorRecorder;
import io.vertx.core.Context;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.util.List;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveContainerRequestContext;

/** The filters for quarkus-rest. One that has to wait suspends the request, and is run again when the wait is over. */
public final class ReactiveFilters {
    private ReactiveFilters() {}

    /** Decides the per-address rules of the resource method, on the event loop. */
    public static final class First implements ContainerRequestFilter {
        private final Steps steps;

        First(Steps steps) {
            this.steps = steps;
        }

        @Override
        public void filter(ContainerRequestContext request) {
            decide(steps, Phase.ADDRESS, request);
        }
    }

    /** Decides all other rules, on the thread that is to run the resource method. */
    public static final class Last implements ContainerRequestFilter {
        private final Steps steps;

        Last(Steps steps) {
            this.steps = steps;
        }

        @Override
        public void filter(ContainerRequestContext request) {
            decide(steps, Phase.ALL, request);
        }
    }

    /** Charges a request that was answered before it got that far. */
    public static final class Unreached implements ContainerResponseFilter {
        private final Steps steps;

        Unreached(Steps steps) {
            this.steps = steps;
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            RoutedVisit routedVisit = reach(steps, request);
            if (!routedVisit.owesUnreached()) {
                return;
            }
            if (Context.isOnEventLoopThread()) {
                suspendToRepeat(contextOf(request));
                contextOf(request).resume(ExecutorRecorder.getCurrent());
            } else {
                RestReplies.replace(response, routedVisit.decideUnreached(request));
            }
        }
    }

    private static void decide(Steps steps, Phase phase, ContainerRequestContext request) {
        ResteasyReactiveRequestContext context = contextOf(request);
        RoutedVisit routedVisit = reach(steps, request);
        boolean onLoop = Context.isOnEventLoopThread();
        if (onLoop && phase == Phase.ALL && routedVisit.readsBody()) {
            suspendToRepeat(context);
            context.resume(ExecutorRecorder.getCurrent());
            return;
        }
        // A worker waits for a top-up in place: nobody asked for that wait, and filters may keep things on the thread.
        Suspend offLoop = context.getTarget().isRunOnVirtualThread() ? Suspend.NEVER : Suspend.IN_A_QUEUE;
        Pending decision = routedVisit.decide(phase, request, onLoop ? Suspend.ALWAYS : offLoop);
        if (routedVisit.isWaiting()) {
            suspendToRepeat(context);
            decision.whenDue(
                    routedVisit.context(),
                    onLoop ? context::resume : () -> context.resume(ExecutorRecorder.getCurrent()));
            return;
        }
        Reply reply = phase == Phase.ALL ? steps.admit(routedVisit, decision.reply()) : decision.reply();
        RestReplies.abort(request, reply);
    }

    /** A root resource has no instance yet, and asking for the matched ones would leave it out of them for good. */
    private static RoutedVisit reach(Steps steps, ContainerRequestContext request) {
        ResteasyReactiveRequestContext context = contextOf(request);
        boolean matched = context.getTarget() != null && context.getTarget().getHttpMethod() != null;
        return steps.reach(
                context.serverRequest().unwrap(RoutingContext.class),
                matched ? context.getTarget().getLazyMethod() : null,
                () -> context.getEndpointInstance() == null
                        ? List.of()
                        : request.getUriInfo().getMatchedResources());
    }

    private static void suspendToRepeat(ResteasyReactiveRequestContext context) {
        context.suspend();
        context.setPosition(context.getPosition() - 1);
    }

    private static ResteasyReactiveRequestContext contextOf(ContainerRequestContext request) {
        return (ResteasyReactiveRequestContext)
                ((ResteasyReactiveContainerRequestContext) request).getServerRequestContext();
    }
}
