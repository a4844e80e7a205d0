package dev.headgate.internal.engine;

import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Digests;
import dev.headgate.internal.window.Keys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one limiter takes from the application's functions of the key: its limit, its anchor, or both. */
final class LookedUp {
    /** The longest that anything waits for a key's first answer. */
    static final Duration WAIT = Duration.ofSeconds(2);

    /** An answer is kept with the text that it was asked for, so that has a bound. */
    private static final int LONGEST_ARGUMENT = 512;

    final List<Lookup> all;

    /** Bounds the requests that wait for any function. They take no place from those of known keys. */
    final Semaphore places;

    private final @Nullable Lookup limits;
    private final @Nullable Lookup anchors;
    private final IntFunction<Allowance> allowances;
    private final Allowance unknown;

    LookedUp(
            @Nullable Lookup limits,
            @Nullable Lookup anchors,
            IntFunction<Allowance> allowances,
            Allowance highest,
            Semaphore places) {
        this.limits = limits;
        this.anchors = anchors;
        this.allowances = allowances;
        this.unknown = highest.anchoredAt(anchors == null ? highest.anchor() : Allowance.UNKNOWN_ANCHOR);
        this.places = places;
        this.all = Stream.concat(Stream.ofNullable(limits), Stream.ofNullable(anchors))
                .toList();
    }

    /**
     * Returns what a key is allowed. Until the functions have answered, that is {@linkplain #isUnknown unknown}, and would
     * admit anything.
     *
     * @param written what the rule itself allows the key
     * @param overridden whether the rule names the key, which wins over the function
     */
    Allowance of(Object key, Allowance written, boolean overridden) {
        if (key instanceof String part ? part.isEmpty() : Keys.parts(key).contains(null)) {
            return written;
        }
        int limit = limits == null || overridden ? Lookup.NONE : limits.valueOf(key);
        int anchor = anchors == null ? Lookup.NONE : anchors.valueOf(key);
        if (limit == Lookup.UNKNOWN || anchor == Lookup.UNKNOWN) {
            return unknown;
        }
        Allowance own = limit == Lookup.NONE ? written : allowances.apply(limit).forPlan(written.plan());
        return anchor == Lookup.NONE ? own : own.anchoredAt(anchor);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isUnknown(Allowance allowance) {
        return allowance == unknown;
    }

    /** Asks the functions that have not answered for a key yet. */
    List<CompletableFuture<Void>> learn(Object key, String argument) {
        return all.stream().map(lookup -> lookup.learn(key, argument)).toList();
    }

    /** Asks for a key that a limiter does not know, and waits. Throws {@link IllegalStateException} if no answer comes. */
    static void await(Limiter limiter, Object key, Supplier<String> argument) {
        LookedUp lookedUp = limiter.lookedUp;
        if (lookedUp == null
                || !lookedUp.isUnknown(Reading.of(limiter, key, null).allowance())) {
            return;
        }
        var answers =
                CompletableFuture.allOf(lookedUp.learn(key, argument.get()).toArray(CompletableFuture<?>[]::new));
        Engine.await(answers, WAIT);
        if (lookedUp.isUnknown(Reading.of(limiter, key, null).allowance())) {
            Throwable cause = answers.handle((nothing, failure) -> failure).getNow(null);
            throw new IllegalStateException(
                    "The limit of this key is not known: a function of the rule " + limiter.rule.name()
                            + " has not answered",
                    cause == null ? null : cause.getCause());
        }
    }

    static boolean hasHash(Object key) {
        return Keys.parts(key).stream().filter(Objects::nonNull).anyMatch(Digests::isHash);
    }

    /** Returns a key as a function takes it; empty if it is too long to be asked for. */
    static String argument(Object key) {
        String text = key instanceof String part ? part : Keys.text(key);
        return text.length() > LONGEST_ARGUMENT ? "" : text;
    }

    /** Returns the charges that go by a function's answer, and not by a lower limit that their caller has brought. */
    static List<Charge> followers(Charge head) {
        List<Charge> followers = List.of();
        for (Charge charge = head; charge != null; charge = charge.next) {
            if (charge.limiter.lookedUp != null && charge.allowance.equals(charge.limiter.allowances.latest(charge))) {
                followers = followers.isEmpty() ? new ArrayList<>(1) : followers;
                followers.add(charge);
            }
        }
        return followers;
    }

    /** Puts a charge that has waited under the latest answer. */
    static void follow(Charge charge) {
        Allowance latest = charge.limiter.allowances.latest(charge);
        if (!Objects.requireNonNull(charge.limiter.lookedUp).isUnknown(latest)) {
            charge.allowance = latest;
        }
    }

    /** Puts a key's counter under a new answer, which the master must hear of too. */
    static void follow(Limiter limiter, Object key) {
        Counter counter = limiter.table.find(key);
        if (counter == null || limiter.allowances.exempts(key)) {
            return;
        }
        Allowance allowance = limiter.allowances.of(counter, null);
        if (Objects.requireNonNull(limiter.lookedUp).isUnknown(allowance)) {
            return;
        }
        counter.lock();
        try {
            allowance.applyTo(counter);
            if (counter.used() > 0 && !counter.is(Counter.RETIRED)) {
                limiter.shares.record(counter, 0, limiter.now());
                limiter.grown(counter, limiter.now());
            }
        } finally {
            counter.unlock();
        }
        limiter.lines.wake(counter);
    }
}
