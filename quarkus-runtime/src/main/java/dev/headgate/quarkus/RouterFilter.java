package dev.headgate.quarkus;

import dev.headgate.Headgate;
import dev.headgate.http.HttpLimiter;
import dev.headgate.http.Phase;
import dev.headgate.http.Reply;
import dev.headgate.jaxrs.internal.Resources;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.quarkus.vertx.http.runtime.security.SecurityHandlerPriorities;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.control.ActivateRequestContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.util.Objects;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/** The limiter's place in the HTTP router, which sees a request before authentication and after the last resource. */
@Singleton
public class RouterFilter {
    private static final int BETWEEN_CORS_AND_AUTHENTICATION =
            (SecurityHandlerPriorities.CORS + SecurityHandlerPriorities.AUTHENTICATION) / 2;

    private record Opened(HttpLimiter limiter, Resources resources) {}

    private final String rootPath;
    private volatile @Nullable Opened started;

    RouterFilter(@ConfigProperty(name = "quarkus.http.root-path", defaultValue = "/") String rootPath) {
        this.rootPath = ("/" + rootPath + "/").replaceAll("/+", "/");
    }

    /** The router is built before the application's beans may run, and the port opens after this. */
    void start(@Observes StartupEvent event, Instance<Headgate> headgate) {
        HttpLimiter limiter = headgate.get().http();
        Resources resources = new Resources(limiter);
        IndexedClasses.check(resources);
        started = new Opened(limiter, resources);
    }

    void addFilter(@Observes Filters filters) {
        filters.register(this::enter, BETWEEN_CORS_AND_AUTHENTICATION);
    }

    void addLastRoute(@Observes Router router) {
        router.route().last().handler(this::leaveUnmatched);
    }

    boolean hasStarted() {
        return started != null;
    }

    Resources resources() {
        return Objects.requireNonNull(started).resources();
    }

    /** Begins the request's visit, unless it has one. */
    RoutedVisit routedVisit(RoutingContext routing) {
        RoutedVisit routedVisit = routing.get(RoutedVisit.KEY);
        return routedVisit != null
                ? routedVisit
                : RoutedVisit.begin(Objects.requireNonNull(started).limiter(), new RoutedView(routing, rootPath), this);
    }

    /** Charges a request that reached no resource method. On a worker, as that may call the application or wait. */
    Future<@Nullable Reply> chargeUnreached(RoutedVisit routedVisit) {
        return routedVisit.context().executeBlocking(() -> inRequestScope(routedVisit), false);
    }

    @ActivateRequestContext
    @Nullable
    Reply inRequestScope(RoutedVisit routedVisit) {
        return routedVisit.decideUnreached(null);
    }

    private void enter(RoutingContext routing) {
        try {
            RoutedVisit routedVisit = routedVisit(routing);
            Pending decision = routedVisit.decide(Phase.ADDRESS, null, Pending.Suspend.ALWAYS);
            if (routedVisit.isWaiting()) {
                decision.whenDue(routedVisit.context(), () -> enter(routing));
            } else {
                answer(routing, decision.reply());
            }
        } catch (RuntimeException e) {
            routing.fail(e);
        }
    }

    private void leaveUnmatched(RoutingContext routing) {
        RoutedVisit routedVisit = routedVisit(routing);
        if (!routedVisit.owesUnreached()) {
            routing.next();
        } else if (Context.isOnEventLoopThread()) {
            chargeUnreached(routedVisit)
                    .onSuccess(reply -> answer(routing, reply))
                    .onFailure(routing::fail);
        } else {
            // quarkus-resteasy ends the response as soon as this returns.
            answer(routing, inRequestScope(routedVisit));
        }
    }

    private static void answer(RoutingContext routing, @Nullable Reply reply) {
        if (reply == null) {
            routing.next();
            return;
        }
        HttpServerResponse response = routing.response().setStatusCode(reply.status());
        reply.headers().forEach(response::putHeader);
        response.end(Buffer.buffer(reply.body()));
    }
}
