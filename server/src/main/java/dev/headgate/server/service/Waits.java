package dev.headgate.server.service;

import dev.headgate.decision.Decision;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Keeps an HTTP call open, without a thread, while its decision waits in a queue or for the master. */
final class Waits {
    private Waits() {}

    static void then(
            CompletableFuture<Decision> decision, Response response, Callback callback, Consumer<Decision> answer) {
        if (!decision.isDone()) {
            // The rule bounds the wait, and may allow more than the connection's idle time.
            response.getRequest().addIdleTimeoutListener(timeout -> false);
            response.getRequest().addFailureListener(failure -> decision.cancel(false));
        }
        var unused = decision.thenAccept(answer).exceptionally(failure -> {
            callback.failed(failure);
            return null;
        });
    }
}
