package dev.headgate.internal.engine;

import com.github.benmanes.caffeine.cache.CacheLoader;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headgate.time.Clock;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One function of the key, and its answers. No caller runs the function or waits for an answer that is merely old.
 *
 * <p>Anyone can make up keys. So those that the function has no number for get a cache of their own, and share their
 * lane only with keys that are new: a flood can neither evict a customer nor delay a customer's refresh.
 */
final class Lookup {
    /** The function has no number for the key. */
    static final int NONE = -1;

    /** It has not answered for the key yet. */
    static final int UNKNOWN = -2;

    private static final int FEWEST_CUSTOMERS = 200_000;
    private static final int MOST_NEW_KEYS = 10_000;

    /** Few, since each may hold one of the application's connections. */
    private static final int NEW_KEY_WORKERS = 4;

    private static final int REFRESH_WORKERS = 2;

    /** After this long, a call that has failed or hangs is made again. */
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final long LOG_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** @param retryAt when to ask again after a failure; otherwise 0 */
    private record Found(int value, String argument, long retryAt) {}

    /** What the function is called in messages, and the numbers that it may give. */
    record Use(String title, long least, long most) {}

    private final Use use;
    private final KeyFunction function;
    private final Clock clock;
    private final Consumer<Object> onChange;
    private final LoadingCache<Object, Found> customers;
    private final LoadingCache<Object, Found> strangers;
    private final Lane newKeys;
    private final Lane refreshes;

    /** The latest call for each key. Only its answer is kept, so a slow one cannot undo a later one. */
    private final Map<Object, Fetch> calls = new HashMap<>();

    private long quietUntil;
    private boolean closed;

    /** @param onChange hears of each key whose first answer has come, or a different one */
    Lookup(Use use, KeyFunction function, Clock clock, long maxKeys, Consumer<Object> onChange) {
        this.use = use;
        this.function = function;
        this.clock = clock;
        this.onChange = onChange;
        long mostCustomers = Math.max(FEWEST_CUSTOMERS, maxKeys);
        customers = cache(mostCustomers);
        strangers = cache(mostCustomers / 4);
        newKeys = new Lane(clock, NEW_KEY_WORKERS, MOST_NEW_KEYS);
        refreshes = new Lane(clock, REFRESH_WORKERS, 2 * mostCustomers);
    }

    private LoadingCache<Object, Found> cache(long size) {
        return Caffeine.newBuilder()
                .maximumSize(size)
                .refreshAfterWrite(function.refreshAfter())
                .ticker(clock::recentNanos)
                .executor(Runnable::run)
                .build(new Refresher());
    }

    /** Caffeine says when a key is due. The old answer stands until a lane has brought the new one. */
    private final class Refresher implements CacheLoader<Object, Found> {
        @Override
        @SuppressWarnings("NullAway") // for Caffeine, null leaves the key absent
        public Found load(Object key) {
            return null;
        }

        @Override
        public Found reload(Object key, Found old) {
            clock.schedule(0, () -> {
                var _ = call(key, old.argument, old.value == NONE ? newKeys : refreshes, false, false);
            });
            return new Found(old.value, old.argument, 0);
        }
    }

    /** Returns the key's number, {@link #NONE} or {@link #UNKNOWN}. */
    int valueOf(Object key) {
        LoadingCache<Object, Found> cache = customers;
        Found answer = cache.getIfPresent(key);
        if (answer == null) {
            cache = strangers;
            answer = cache.getIfPresent(key);
        }
        if (answer == null) {
            answer = known(key); // it may just have moved from the second to the first
        } else if (answer.retryAt != 0 && clock.recentNanos() >= answer.retryAt) {
            var _ = cache.refresh(key);
        }
        return answer == null ? UNKNOWN : answer.value;
    }

    private synchronized @Nullable Found known(Object key) {
        Found answer = customers.policy().getIfPresentQuietly(key);
        return answer != null ? answer : strangers.policy().getIfPresentQuietly(key);
    }

    /** Completes once the key is known. It fails if the function does, or if too many keys are new. */
    CompletableFuture<Void> learn(Object key, String argument) {
        return known(key) != null
                ? CompletableFuture.completedFuture(null)
                : call(key, argument, newKeys, false, false);
    }

    /** Asks again, ahead of other refreshes, if the key is known or being asked for. */
    CompletableFuture<Void> invalidate(Object key) {
        return invalidate(key, true);
    }

    private CompletableFuture<Void> invalidate(Object key, boolean urgent) {
        String argument;
        synchronized (this) {
            Found answer = known(key);
            Fetch running = calls.get(key);
            argument = answer != null ? answer.argument : running != null ? running.argument : null;
        }
        return argument == null
                ? CompletableFuture.completedFuture(null)
                : call(key, argument, refreshes, true, urgent);
    }

    /** Asks again for every key, in the background. */
    void invalidateAll() {
        clock.callBack(() -> {
            // Those that are being asked for first, since they move to the caches.
            Set<Object> keys = new LinkedHashSet<>();
            synchronized (this) {
                keys.addAll(calls.keySet());
            }
            keys.addAll(customers.asMap().keySet());
            keys.addAll(strangers.asMap().keySet());
            for (Object key : keys) {
                var _ = invalidate(key, false);
            }
        });
    }

    /** Fails all calls, so that nobody waits for them. */
    void close() {
        List<Fetch> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(calls.values());
            calls.clear();
        }
        open.forEach(call -> call.fail("was not asked, since the limiter is closed", null));
    }

    /** @param afresh whether a call that has begun may have read too early */
    private CompletableFuture<Void> call(Object key, String argument, Lane lane, boolean afresh, boolean urgent) {
        Fetch call;
        Fetch superseded = null;
        boolean queued;
        synchronized (this) {
            call = calls.get(key);
            if (call != null && call.begun && (afresh || clock.nanos() - call.begunAt > RETRY_NANOS)) {
                superseded = call;
                call = null;
            }
            if (call == null) {
                call = new Fetch(key, argument);
                calls.put(key, call);
            } else if (call.begun || (lane.equals(call.lane) && !urgent)) {
                return call.done;
            }
            queued = call.lane != null;
            call.lane = lane;
        }
        if (superseded != null) {
            superseded.follow(call);
        }
        if (!lane.offer(call, urgent) && !queued) {
            call.end(UNKNOWN, "was not asked, since too many keys wait for it", null);
        }
        return call.done;
    }

    /** One call of the function. It may stand in two lanes, and runs in the first to reach it. */
    private final class Fetch implements Runnable {
        final CompletableFuture<Void> done = new CompletableFuture<>();
        final Object key;
        final String argument;

        @Nullable
        Lane lane;

        boolean begun;
        long begunAt;

        Fetch(Object key, String argument) {
            this.key = key;
            this.argument = argument;
        }

        @Override
        public void run() {
            synchronized (Lookup.this) {
                if (begun) {
                    return;
                }
                begun = true;
                begunAt = clock.nanos();
                if (closed) {
                    calls.remove(key, this);
                    clock.callBack(() -> fail("was not asked, since the limiter is closed", null));
                    return;
                }
            }
            Number number;
            try {
                number = argument.isEmpty() ? null : function.code().apply(argument);
            } catch (Throwable e) { // or the lane would lose a worker, and the key its answer
                end(UNKNOWN, "failed", e);
                return;
            }
            if (number == null || (number.doubleValue() >= use.least && number.doubleValue() <= use.most)) {
                end(number == null ? NONE : number.intValue(), "", null);
            } else {
                end(UNKNOWN, "gave " + number + ", which is not from " + use.least + " to " + use.most, null);
            }
        }

        void end(int value, String problem, @Nullable Throwable cause) {
            Found old;
            boolean tell;
            synchronized (Lookup.this) {
                if (!calls.remove(key, this)) {
                    return;
                }
                old = known(key);
                long now = clock.nanos();
                if (value != UNKNOWN) {
                    keep(new Found(value, argument, 0));
                } else if (old != null) {
                    keep(new Found(old.value, argument, now + RETRY_NANOS));
                }
                tell = value == UNKNOWN && now >= quietUntil;
                quietUntil = tell ? now + LOG_NANOS : quietUntil;
            }
            if (tell) {
                String told = use.title + " " + problem
                        + ". Known keys keep their last answer. This is said once a minute at most.";
                System.getLogger(Lookup.class.getName()).log(Level.WARNING, told, cause);
            }
            if (value == UNKNOWN) {
                fail(problem, cause);
                return;
            }
            if (old == null || old.value != value) {
                onChange.accept(key);
            }
            done.complete(null);
        }

        private void keep(Found answer) {
            (answer.value == NONE ? strangers : customers).put(key, answer);
            (answer.value == NONE ? customers : strangers).invalidate(key);
        }

        void fail(String problem, @Nullable Throwable cause) {
            done.completeExceptionally(new Lookups.NoAnswer(use.title + " " + problem, cause));
        }

        void follow(Fetch later) {
            var _ = later.done.whenComplete((nothing, failure) -> {
                if (failure == null) {
                    done.complete(null);
                } else {
                    done.completeExceptionally(failure);
                }
            });
        }
    }
}
