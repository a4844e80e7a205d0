package dev.headgate.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The way to Redis. It is apart from {@link RedisMaster} so that a simulated network can take its place. */
public interface Transport extends AutoCloseable {
    /** Runs a script once, on at least one key. The reply holds {@code Long}, {@code byte[]} and nested lists. */
    CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args);

    /** As {@link #eval}, but tries again while the keys are being moved. For callers that keep no time themselves. */
    default CompletableFuture<List<Object>> evalPatiently(Script script, List<String> keys, List<byte[]> args) {
        return eval(script, keys, args);
    }

    /** Returns what is known to be wrong with Redis's set-up, and how to mend it. */
    default @Nullable String problem() {
        return null;
    }

    /** Listens to what scripts publish on a channel. */
    void subscribe(String channel, Consumer<byte[]> listener);

    /** Completes once the first attempt to connect has ended, either way. */
    CompletableFuture<Void> ready();

    @Override
    void close();
}
