package dev.headgate.quarkus;

import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Phase;
import dev.headgate.http.RawRequest;
import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.internal.http.BodyFields;
import dev.headgate.internal.http.RequestVisit;
import dev.headgate.quarkus.Pending.Suspend;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request's visit, as the router and the Jakarta REST filters share it. */
final class RoutedVisit {
    static final String KEY = "dev.headgate.quarkus.RoutedVisit";

    private final Visit visit;
    private final RoutedView routed;
    private final RouterFilter router;
    private final Context context;
    private final VisitEnd visitEnd;
    private @Nullable Pending waiting;
    private boolean reached;
    private boolean settled;

    private RoutedVisit(HttpLimiter limiter, RoutedView routed, RouterFilter router) {
        this.visit = limiter.begin(routed);
        this.routed = routed;
        this.router = router;
        this.context = routed.routing().vertx().getOrCreateContext();
        this.visitEnd = new VisitEnd(visit, routed.routing());
    }

    static RoutedVisit begin(HttpLimiter limiter, RoutedView routed, RouterFilter router) {
        RoutedVisit routedVisit = new RoutedVisit(limiter, routed, router);
        RoutingContext routing = routed.routing().put(KEY, routedVisit);
        routing.addHeadersEndHandler(nothing -> routedVisit.writeHeaders());
        routing.addBodyEndHandler(nothing -> routedVisit.end());
        return routedVisit;
    }

    Visit visit() {
        return visit;
    }

    Context context() {
        return context;
    }

    VisitEnd visitEnd() {
        return visitEnd;
    }

    /** Adds the rules of the resource method, once. */
    void reach(Consumer<Visit> rules) {
        if (!reached) {
            reached = true;
            rules.accept(visit);
        }
    }

    /** Starts a decision, or returns the one that still waits. */
    Pending decide(Phase phase, @Nullable ContainerRequestContext request, Suspend when) {
        Pending pending = waiting;
        if (pending == null) {
            settled |= phase == Phase.ALL;
            pending = new Pending(when, suspender -> visit.decide(phase, view(request), suspender));
        }
        waiting = pending.advance() ? null : pending;
        if (waiting != null || visit.needsFinish()) {
            visitEnd.watch();
        }
        settled |= waiting == null && pending.reply() != null;
        return pending;
    }

    /** Whether it has rules that no resource method's filter has decided. */
    boolean owesUnreached() {
        return !settled && !visit.rules(Phase.UNREACHED).isEmpty();
    }

    /** May wait on this thread. */
    @Nullable
    Reply decideUnreached(@Nullable ContainerRequestContext request) {
        settled = true;
        return visit.decide(Phase.UNREACHED, view(request));
    }

    /** Whether the next decision may read the body, which blocks. */
    boolean readsBody() {
        return visit instanceof RequestVisit own
                && own.readsBody()
                && BodyFields.mayHave(routed.header("Content-Type"));
    }

    boolean isWaiting() {
        return waiting != null;
    }

    private RawRequest view(@Nullable ContainerRequestContext request) {
        return request == null ? routed : new FilteredView(request, routed);
    }

    /** Here and not in a response filter, which Quarkus skips for streams. */
    private void writeHeaders() {
        visit.writeHeaders(routed.routing().response()::putHeader);
    }

    /** Authentication, or a route that is no resource, may have answered. It is too late to stop that, but it counts. */
    private void end() {
        Future<?> charged =
                waiting == null && owesUnreached() ? router.chargeUnreached(this) : Future.succeededFuture();
        int status = routed.routing().response().getStatusCode();
        charged.onComplete(any -> visitEnd.finish(status));
    }
}
