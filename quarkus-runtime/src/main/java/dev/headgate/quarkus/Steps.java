package dev.headgate.quarkus;

import dev.headgate.http.Reply;
import io.quarkus.arc.Arc;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the filters of both of Quarkus's Jakarta REST runtimes do. */
@Singleton
public class Steps {
    /** Ahead of any filter of the application, as one that runs on the event loop must be. */
    public static final int FIRST = Integer.MIN_VALUE;
    /** Authentication filters often have no priority, which means {@code Priorities.USER}. */
    public static final int LAST = 1_000_000;

    private final RouterFilter router;
    private final WorkScope scope;

    Steps(RouterFilter router, WorkScope scope) {
        this.router = router;
        this.scope = scope;
    }

    /** The request's visit, with the rules of its resource method if it has been matched to one. */
    RoutedVisit reach(RoutingContext routing, @Nullable ResourceInfo resource, Supplier<List<Object>> matched) {
        RoutedVisit routedVisit = router.routedVisit(routing);
        if (resource != null) {
            routedVisit.reach(visit -> router.resources()
                    .operation(resource.getResourceClass(), resource.getResourceMethod())
                    .reach(visit, matched.get()));
        }
        return routedVisit;
    }

    /** After the last decision. Returns the answer to give, or null if the resource method is to run. */
    @Nullable
    Reply admit(RoutedVisit routedVisit, @Nullable Reply reply) {
        VisitEnd visitEnd = routedVisit.visitEnd();
        if (reply != null || !visitEnd.isWatching()) {
            return reply;
        }
        if (!Arc.container().requestContext().isActive()) {
            return visitEnd.isOver() ? Pending.GONE : null;
        }
        scope.report(visitEnd);
        return visitEnd.beginWork() ? null : Pending.GONE;
    }
}
