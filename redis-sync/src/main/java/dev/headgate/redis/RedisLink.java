package dev.headgate.redis;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.headgate.config.RedisSettings;
import io.netty.util.concurrent.Future;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisConnectionException;
import org.redisson.client.RedisNoScriptException;
import org.redisson.client.RedisTimeoutException;

/**
 * Carries scripts to the Redis master, and what they publish back. Only {@link #close} blocks, and only bad settings
 * throw. The link connects in the background, for as long as it takes, and again after every failure.
 */
final class RedisLink implements Transport {
    private static final System.Logger LOG = System.getLogger(RedisLink.class.getName());
    private static final Script EVICTION_POLICY = Script.load("eviction-policy.lua");
    private static final long UPKEEP_MILLIS = 1_000;

    private final LinkThreads threads = new LinkThreads();
    private final Connection master;
    private final @Nullable Connection replica;
    private final Set<String> loadedScripts = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile CompletableFuture<Void> ready = firstAttempt;
    private volatile @Nullable Subscriptions subscriptions;
    private volatile boolean connected;

    RedisLink(RedisSettings settings) {
        try {
            master = settings.client() instanceof RedissonClient client
                    ? Connection.borrowing("master", client)
                    : Connection.owning(
                            "master", ClientConfig.ofMaster(settings).tuned(threads));
            String uri = settings.replica();
            replica = uri == null
                    ? null
                    : Connection.owning(
                            "replica", ClientConfig.ofReplica(settings, uri).tuned(threads));
        } catch (RuntimeException e) {
            threads.stop(() -> {});
            throw e;
        }
        repeat(threads.master(), this::tendMaster);
    }

    /**
     * Runs a script once on the master that holds the keys, which share a hash tag. The reply holds {@code Long},
     * {@code byte[]} and nested lists, and is delivered on an I/O thread that must not be blocked. A call fails after
     * two seconds at most, counted from the end of the first attempt to connect; one that failed may still have run.
     */
    @Override
    public CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args) {
        return firstAttempt.thenCompose(ended -> withDeadline(send(script, keys, args)));
    }

    /** A script's first calls carry its source: waiting to be told NOSCRIPT would cost them a second round trip. */
    private CompletionStage<List<Object>> send(Script script, List<String> keys, List<byte[]> args) {
        if (!loadedScripts.contains(script.sha())) {
            return master.eval(script, true, keys, args).thenApply(reply -> {
                loadedScripts.add(script.sha());
                return reply;
            });
        }
        return master.eval(script, false, keys, args)
                .exceptionallyCompose(failure -> unwrap(failure) instanceof RedisNoScriptException
                        ? master.eval(script, true, keys, args)
                        : CompletableFuture.failedStage(failure));
    }

    private static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Redisson times connecting, writing and reading apart; this bounds their sum. Closing cancels the timer. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private <T> CompletableFuture<T> withDeadline(CompletionStage<T> call) {
        CompletableFuture<T> result = call.toCompletableFuture();
        Future<?> timer = threads.io().schedule(() -> {}, Connection.TIMEOUT.toMillis(), MILLISECONDS);
        timer.addListener(ended -> {
            if (!result.isDone()) {
                result.completeExceptionally(
                        ended.isCancelled()
                                ? new RedisConnectionException("The link to Redis is closed")
                                : new RedisTimeoutException(
                                        "Redis did not answer in " + Connection.TIMEOUT.toMillis() + " ms"));
            }
        });
        result.whenComplete((reply, failure) -> timer.cancel(false));
        return result;
    }

    /**
     * Listens to a channel for the life of the link: on the replica while that follows the master, else on the master.
     * Messages can be lost or repeated. The listener must not block.
     */
    @Override
    public synchronized void subscribe(String channel, Consumer<byte[]> listener) {
        Subscriptions current = subscriptions == null ? startSubscriptions(channel) : subscriptions;
        current.add(channel, listener);
        subscriptions = current;
        ready = CompletableFuture.runAsync(
                () -> {
                    if (connected) {
                        current.tendMaster();
                    }
                },
                threads.master());
    }

    private Subscriptions startSubscriptions(String firstChannel) {
        Connection endpoint = replica;
        var started = new Subscriptions(master, endpoint, firstChannel);
        if (endpoint != null) {
            repeat(threads.replica(), () -> {
                if (endpoint.connect()) {
                    started.tendReplica();
                }
            });
        }
        return started;
    }

    /** Completes once the first attempt to connect has ended; if it worked, with all subscriptions so far in place. */
    @Override
    public CompletableFuture<Void> ready() {
        return ready.copy();
    }

    private void tendMaster() {
        try {
            if (!connected && master.connect()) {
                connected = true;
                warnOfEviction();
            }
        } finally {
            firstAttempt.complete(null);
        }
        Subscriptions current = subscriptions;
        if (connected && current != null) {
            current.tendMaster();
            current.probe();
        }
    }

    private void warnOfEviction() {
        master.eval(EVICTION_POLICY, true, List.of(), List.of())
                .thenAccept(policies -> policies.forEach(policy -> LOG.log(
                        WARNING,
                        "Redis has maxmemory-policy {0}: when its memory is full it will evict counters, and limits"
                                + " will be exceeded. Set maxmemory-policy to noeviction.",
                        new String((byte[]) policy, UTF_8))));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task cannot fail, and ends with its thread.
    private static void repeat(ScheduledExecutorService thread, Runnable updates) {
        Runnable guarded = () -> {
            try {
                updates.run();
            } catch (RuntimeException e) {
                LOG.log(DEBUG, "Upkeep of the link to Redis failed, and will be repeated", e);
            }
        };
        thread.scheduleWithFixedDelay(guarded, 0, UPKEEP_MILLIS, MILLISECONDS);
    }

    /** Gives calls in flight a moment to end, fails the rest, and stops every thread that the link started. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            threads.stop(this::closeClients);
            firstAttempt.complete(null);
            ready.complete(null);
        }
    }

    private void closeClients() {
        try (master;
                replica) {
            Subscriptions current = subscriptions;
            if (current != null) {
                current.close();
            }
        }
    }
}
