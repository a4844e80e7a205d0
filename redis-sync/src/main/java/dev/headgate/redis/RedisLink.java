package dev.headgate.redis;

import static java.lang.System.Logger.Level.DEBUG;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.headgate.config.RedisSettings;
import dev.headgate.internal.share.Master;
import dev.headgate.redis.RedisFailure.Cause;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisNoScriptException;
import org.redisson.config.Config;

/**
 * Carries scripts to the Redis master, and what they publish back. Only {@link #close} blocks, and only bad settings
 * throw. The link connects in the background, for as long as it takes, and again after every failure.
 */
final class RedisLink implements Transport {
    private static final System.Logger LOG = System.getLogger(RedisLink.class.getName());
    private static final long UPKEEP_MILLIS = 1_000;
    private static final long RETRY_MILLIS = 50;

    private final LinkThreads threads = new LinkThreads();
    private final Connection master;
    private final @Nullable Connection replica;
    private final Probe probe;
    private final Checkup checkup;
    private final Set<String> loadedScripts = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> firstAttempt = new CompletableFuture<>();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile CompletableFuture<Void> ready = firstAttempt;
    private volatile @Nullable Subscriptions subscriptions;

    RedisLink(RedisSettings settings) {
        var names = new KeyNames(settings.namespace());
        try {
            Supplier<Config> config = () -> ClientConfig.ofMaster(settings).tuned(threads);
            // Made at once, so that bad settings, or a Redisson that is too old, stop start-up.
            Config checked = config.get();
            master = settings.client() instanceof RedissonClient client
                    ? Connection.toMaster(client, config, names.checkup())
                    : Connection.toMaster(null, () -> checked, names.checkup());
            String uri = settings.replica();
            replica = uri == null
                    ? null
                    : Connection.toReplica(ClientConfig.ofReplica(settings, uri).tuned(threads));
        } catch (RuntimeException | LinkageError e) {
            threads.stop(() -> {});
            throw e;
        }
        probe = new Probe(master, names.channel());
        checkup = new Checkup(master, names, probe);
        repeat(threads.master(), this::tendMaster);
    }

    /**
     * Runs a script once on the master that holds the keys, which share a hash tag. The reply holds {@code Long},
     * {@code byte[]} and nested lists, and is delivered on an I/O thread that must not be blocked. A call fails after
     * two seconds at most, counted from the end of the first attempt to connect; one that failed may still have run.
     */
    @Override
    public CompletableFuture<List<Object>> eval(Script script, List<String> keys, List<byte[]> args) {
        return firstAttempt
                .thenCompose(ended -> withDeadline(send(script, keys, args)))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(failure)));
    }

    @Override
    public CompletableFuture<List<Object>> evalPatiently(Script script, List<String> keys, List<byte[]> args) {
        return retry(() -> eval(script, keys, args), System.nanoTime() + Connection.TIMEOUT.toNanos());
    }

    private <T> CompletableFuture<T> retry(Supplier<CompletableFuture<T>> call, long until) {
        return call.get().exceptionallyCompose(failure -> {
            if (!(unwrap(failure) instanceof Master.TryAgain) || System.nanoTime() - until > 0) {
                return CompletableFuture.failedFuture(failure);
            }
            var pause = new CompletableFuture<Void>();
            var _ = threads.io()
                    .schedule(() -> {}, RETRY_MILLIS, MILLISECONDS)
                    .addListener(ended -> pause.complete(null));
            return pause.thenCompose(ended -> retry(call, until));
        });
    }

    private RuntimeException explain(Throwable thrown) {
        RedisFailure failure = RedisFailure.of(thrown);
        checkup.suspect(failure);
        return failure.kind() == Cause.MIGRATING ? new Master.TryAgain(failure.words()) : failure;
    }

    @Override
    public @Nullable String problem() {
        return checkup.problem();
    }

    /** A script's first calls carry its source: waiting to be told NOSCRIPT would cost them a second round trip. */
    private CompletionStage<List<Object>> send(Script script, List<String> keys, List<byte[]> args) {
        if (!checkup.allows(script)) {
            throw new RedisFailure(Cause.DENIED, String.valueOf(checkup.problem()));
        }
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
                        ended.isCancelled() ? RedisFailure.unreachable("the link is closed") : RedisFailure.timeout());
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
        Subscriptions current = subscriptions == null ? startSubscriptions() : subscriptions;
        current.add(channel, listener);
        subscriptions = current;
        ready = CompletableFuture.runAsync(
                () -> {
                    if (master.isOpen()) {
                        current.tendMaster();
                    }
                },
                threads.master());
    }

    private Subscriptions startSubscriptions() {
        Connection endpoint = replica;
        var started = new Subscriptions(master, endpoint, probe, checkup::allows);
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
            if (checkup.due() && master.connect()) {
                examine();
            }
        } finally {
            firstAttempt.complete(null);
        }
        Subscriptions current = subscriptions;
        if (master.isOpen() && current != null) {
            current.tendMaster();
            if (checkup.allows(probe.channel())) {
                var _ = probe.send().exceptionally(failure -> {
                    checkup.suspect(RedisFailure.of(failure));
                    return null;
                });
            }
        }
    }

    /** After a failover, a proxy or a Kubernetes Service leads only new connections to the new master. */
    private void examine() {
        try {
            checkup.run();
        } catch (RedisFailure failure) {
            if (failure.kind() == Cause.DEMOTED) {
                leaveMaster();
                master.abandon(failure);
            }
        }
    }

    private void leaveMaster() {
        Subscriptions current = subscriptions;
        if (current != null) {
            current.leaveMaster();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task cannot fail, and ends with its thread.
    private static void repeat(ScheduledExecutorService thread, Runnable updates) {
        var erred = new AtomicBoolean();
        Runnable guarded = () -> {
            try {
                updates.run();
            } catch (RuntimeException e) {
                LOG.log(DEBUG, "Upkeep of the link to Redis failed, and will be repeated", e);
            } catch (Error e) {
                // It would end the repetition without a word.
                LOG.log(
                        erred.getAndSet(true) ? DEBUG : System.Logger.Level.ERROR,
                        "Upkeep of the link to Redis failed, and will be repeated",
                        e);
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
            leaveMaster();
        }
    }
}
