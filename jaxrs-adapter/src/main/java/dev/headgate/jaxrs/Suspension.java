package dev.headgate.jaxrs;

import dev.headgate.decision.Decision;
import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Waits in a queue without a thread. JAX-RS has no way for a filter to do that; RESTEasy has one of its own. */
final class Suspension {
    private static final @Nullable Class<?> SUSPENDABLE = find();

    private Suspension() {}

    static boolean isPossible(ContainerRequestContext request) {
        return SUSPENDABLE != null && SUSPENDABLE.isInstance(request);
    }

    static void decide(ContainerRequestContext request, Visit visit, Phase stage) {
        CompletableFuture<Decision> decision = visit.decideAsync(stage);
        if (decision.isDone()) {
            Enforcement.passes(request, visit, stage, visit.accept(stage, decision.join()));
            return;
        }
        call(request, "suspend");
        // Resuming runs the resource method on the calling thread, which must not be the limiter's.
        Thread resumer = new Thread(() -> resume(request, visit, stage, decision), "headgate-resume");
        resumer.setDaemon(true);
        var unused = decision.whenComplete((result, failure) -> {
            if (!decision.isCancelled()) {
                resumer.start();
            }
        });
    }

    private static void resume(
            ContainerRequestContext request, Visit visit, Phase stage, CompletableFuture<Decision> decision) {
        try {
            if (Enforcement.passes(request, visit, stage, visit.accept(stage, decision.join()))) {
                call(request, "resume");
            }
        } catch (RuntimeException e) {
            call(request, "resume", e);
        }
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
