package dev.headgate.quarkus;

import dev.headgate.http.Reply;
import dev.headgate.http.Visit;
import io.vertx.core.Context;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A decision that may wait without a thread. What follows a wait can call the application, so it does not run where the
 * wait ends: the handler that asked is woken, and runs it with the request's contexts.
 */
final class Pending {
    /** For a client that has hung up. Nobody reads it, but the request must not go on uncharged. */
    static final Reply GONE = Reply.of(503, "text/plain", "");

    private final CompletableFuture<@Nullable Reply> decided;
    private volatile CompletableFuture<Runnable> step = new CompletableFuture<>();

    /** Which waits give up their thread. */
    enum Suspend {
        NEVER,
        IN_A_QUEUE,
        ALWAYS
    }

    Pending(Suspend when, Function<Visit.Suspender, CompletableFuture<@Nullable Reply>> decide) {
        decided = decide.apply((queues, longest) ->
                when == Suspend.ALWAYS || (when == Suspend.IN_A_QUEUE && queues) ? task -> step.complete(task) : null);
    }

    /** Runs what is due, and returns whether the decision is made. */
    boolean advance() {
        while (step.isDone()) {
            Runnable due = step.join();
            step = new CompletableFuture<>();
            due.run();
        }
        return decided.isDone();
    }

    /** Calls back on the request's event loop when {@link #advance} has more to do. */
    void whenDue(Context context, Runnable wake) {
        var _ = CompletableFuture.anyOf(step, decided)
                .whenComplete((any, failure) -> context.runOnContext(nothing -> wake.run()));
    }

    /** The answer to give, or null if the request may go on. */
    @Nullable
    Reply reply() {
        try {
            return decided.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof CancellationException) {
                return GONE;
            }
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
