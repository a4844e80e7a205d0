package dev.headgate.jaxrs;

import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Waits in a queue without a thread. JAX-RS has no way for a filter to do that; RESTEasy has one of its own. */
final class Suspension implements Visit.Suspender {
    private static final @Nullable Class<?> SUSPENDABLE = find();

    private final ContainerRequestContext request;
    private final Host host;
    private boolean suspended;

    Suspension(ContainerRequestContext request, Host host) {
        this.request = request;
        this.host = host;
    }

    /** A top-up is waited for in place: a suspended request resumes without the container's contexts. */
    @Override
    public @Nullable Executor suspend(boolean queues, Duration longest) {
        suspended = queues && SUSPENDABLE != null && SUSPENDABLE.isInstance(request) && host.allowsAsync();
        if (!suspended) {
            return null;
        }
        call(request, "suspend");
        // Resuming runs the resource method on the calling thread, which must not be the limiter's.
        return task -> {
            Thread resumer = new Thread(task, "headgate-resume");
            resumer.setDaemon(true);
            resumer.start();
        };
    }

    /** Lets the request go on, or answers it, once it is decided. */
    void follow(CompletableFuture<@Nullable Reply> decided) {
        if (!suspended) {
            passes(decided.join());
            return;
        }
        var unused = decided.whenComplete((reply, failure) -> {
            if (failure == null && passes(reply)) {
                call(request, "resume");
            } else if (failure != null && !(failure.getCause() instanceof CancellationException)) {
                call(request, "resume", failure);
            }
        });
    }

    /** Aborting, rather than throwing, runs the application's response filters but not its exception mappers. */
    private boolean passes(@Nullable Reply reply) {
        if (reply != null) {
            Response.ResponseBuilder response = Response.status(reply.status()).entity(reply.body());
            reply.headers().forEach(response::header);
            request.abortWith(response.build());
        }
        return reply == null;
    }

    private static void call(ContainerRequestContext request, String method, Throwable... failure) {
        Class<?>[] parameters = failure.length == 0 ? new Class<?>[0] : new Class<?>[] {Throwable.class};
        try {
            request.getClass().getMethod(method, parameters).invoke(request, (Object[]) failure);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("RESTEasy could not " + method + " a queued request", e);
        }
    }

    private static @Nullable Class<?> find() {
        try {
            return Class.forName("org.jboss.resteasy.core.interception.jaxrs.SuspendableContainerRequestContext");
        } catch (ClassNotFoundException anotherRuntime) {
            return null;
        }
    }
}
