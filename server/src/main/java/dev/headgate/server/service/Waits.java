package dev.headgate.server.service;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Callback;

/** Keeps an HTTP call open, without a thread, while its decision waits in a queue or for the master. */
final class Waits {
    private Waits() {}

    static void keepOpen(Request request, Runnable onFailure) {
        // The rule bounds the wait, and may allow more than the connection's idle time.
        request.addIdleTimeoutListener(timeout -> false);
        request.addFailureListener(failure -> onFailure.run());
    }

    static <T> void then(CompletableFuture<T> decided, Callback callback, Consumer<T> answer) {
        var _ = decided.thenAccept(answer).exceptionally(failure -> {
            callback.failed(failure);
            return null;
        });
    }
}
