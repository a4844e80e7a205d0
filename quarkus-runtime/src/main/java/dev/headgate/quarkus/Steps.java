package dev.headgate.quarkus;

import dev.headgate.http.Reply;
import io.quarkus.arc.Arc;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Response;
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

    private final Gate gate;
    private final WorkScope scope;

    Steps(Gate gate, WorkScope scope) {
        this.gate = gate;
        this.scope = scope;
    }

    /** The request's passage, with the rules of its resource method if it has been matched to one. */
    Passage reach(RoutingContext routing, @Nullable ResourceInfo resource, Supplier<List<Object>> matched) {
        Passage passage = gate.passage(routing);
        if (resource != null) {
            passage.reach(visit -> gate.resources()
                    .operation(resource.getResourceClass(), resource.getResourceMethod())
                    .reach(visit, matched.get()));
        }
        return passage;
    }

    /** After the last decision. Returns the answer to give, or null if the resource method is to run. */
    @Nullable
    Reply admit(Passage passage, @Nullable Reply reply) {
        Farewell farewell = passage.farewell();
        if (reply != null || !farewell.isWatching()) {
            return reply;
        }
        if (!Arc.container().requestContext().isActive()) {
            return farewell.isOver() ? Pending.GONE : null;
        }
        scope.report(farewell);
        return farewell.beginWork() ? null : Pending.GONE;
    }

    static Response response(Reply reply) {
        Response.ResponseBuilder response = Response.status(reply.status()).entity(reply.body());
        reply.headers().forEach(response::header);
        return response.build();
    }

    static void replace(ContainerResponseContext response, @Nullable Reply reply) {
        if (reply != null) {
            response.setStatus(reply.status());
            response.setEntity(reply.body());
            response.getHeaders().clear();
            reply.headers().forEach(response.getHeaders()::putSingle);
        }
    }
}
