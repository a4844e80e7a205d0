package dev.headgate.redis;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The way to Redis. It is apart from {@link RedisMaster} so that a simulated network can take its place. */
public interface Transport extends AutoCloseable {
    /** Runs a script once. The reply holds {@code Long}, {@code byte[]} and nested lists. */
    CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args);

    /** Listens to what scripts publish on a channel. */
    void subscribe(String channel, Consumer<byte[]> listener);

    /** Completes once the first attempt to connect has ended, either way. */
    CompletableFuture<Void> ready();

    @Override
    void close();
}
