package dev.headgate.jaxrs.internal;

import dev.headgate.http.Reply;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Response;
import org.jspecify.annotations.Nullable;

/** Sends a reply from a JAX-RS filter. Null stands for none: the request is let through. */
public final class RestReplies {
    private RestReplies() {}

    /** Aborting, rather than throwing, runs the application's response filters but not its exception mappers. */
    public static void abort(ContainerRequestContext request, @Nullable Reply reply) {
        if (reply != null) {
            Response.ResponseBuilder response = Response.status(reply.status()).entity(reply.body());
            reply.headers().forEach(response::header);
            request.abortWith(response.build());
        }
    }

    public static void replace(ContainerResponseContext response, @Nullable Reply reply) {
        if (reply != null) {
            response.setStatus(reply.status());
            response.setEntity(reply.body());
            response.getHeaders().clear();
            reply.headers().forEach(response.getHeaders()::putSingle);
        }
    }
}
