package dev.headgate.jaxrs;

import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import dev.headgate.jaxrs.internal.RestReplies;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Waits in a queue without a thread. JAX-RS has no way for a filter to do that; RESTEasy has one of its own. */
final class Suspension implements Visit.Suspender {
    /**
     * By name, since a server may hide the class. Not the one before matching: a request suspended there never ends if
     * it goes on to a 404, or to a filter that answers it.
     */
    private static final String SUSPENDABLE =
            "org.jboss.resteasy.core.interception.jaxrs.PostMatchContainerRequestContext";

    private final ContainerRequestContext request;
    private final Host host;
    private boolean suspended;

    Suspension(ContainerRequestContext request, Host host) {
        this.request = request;
        this.host = host;
    }

    /** A top-up is waited for in place: nobody asked for it, and JAX-RS filters may keep things on the thread. */
    @Override
    public @Nullable Executor suspend(boolean queues, Duration longest) {
        suspended = queues && request.getClass().getName().equals(SUSPENDABLE) && host.allowsAsync();
        if (!suspended) {
            return null;
        }
        call(request, "suspend");
        startAsync();
        return host.resumer();
    }

    /** RESTEasy would do this only once the filter has returned, by when the wait may be over. */
    private void startAsync() {
        try {
            Object http = request.getClass().getMethod("getHttpRequest").invoke(request);
            Method getter = http.getClass().getMethod("getAsyncContext");
            Object async = getter.invoke(http);
            if (!(Boolean) getter.getReturnType().getMethod("isSuspended").invoke(async)) {
                getter.getReturnType().getMethod("suspend").invoke(async);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("RESTEasy could not suspend a queued request", e);
        }
    }

    /** Lets the request go on, or answers it, once it is decided. */
    void follow(CompletableFuture<@Nullable Reply> decided) {
        if (!suspended) {
            RestReplies.abort(request, decided.join());
            return;
        }
        var _ = decided.whenComplete((reply, failure) -> {
            if (failure == null && reply == null) {
                call(request, "resume");
            } else if (failure == null) {
                RestReplies.abort(request, reply);
            } else if (!(failure.getCause() instanceof CancellationException)) {
                call(request, "resume", failure);
            }
        });
    }

    private static void call(ContainerRequestContext request, String method, Throwable... failure) {
        Class<?>[] parameters = failure.length == 0 ? new Class<?>[0] : new Class<?>[] {Throwable.class};
        try {
            request.getClass().getMethod(method, parameters).invoke(request, (Object[]) failure);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("RESTEasy could not " + method + " a queued request", e);
        }
    }
}
