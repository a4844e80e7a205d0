package dev.headgate.internal.engine;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.Pacing;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Node;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Digests;
import dev.headgate.internal.window.Keys;
import dev.headgate.internal.window.Periods;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.ConfigException;
import dev.headgate.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that rules name in {@code limitFrom} and {@code anchor}. Rules and versions that name one share its answers. */
public final class Lookups {
    /** A function has not given an answer that can be used. */
    public static final class NoAnswer extends IllegalStateException {
        private static final long serialVersionUID = 1;

        NoAnswer(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private static final long HIGHEST_LIMIT = 2_000_000_000;

    private final Map<Lookup.Use, Lookup> byUse = new ConcurrentHashMap<>();
    private final Semaphore places = new Semaphore(Lines.MOST_IN_ALL);
    private final BiFunction<Field, String, @Nullable KeyFunction> registry;
    private final Supplier<CompiledRules> rules;
    private final Clock clock;
    private final long maxKeys;
    private final @Nullable Node node;

    Lookups(
            BiFunction<Field, String, @Nullable KeyFunction> registry,
            Supplier<CompiledRules> rules,
            Clock clock,
            long maxKeys,
            @Nullable Node node) {
        this.registry = registry;
        this.rules = rules;
        this.clock = clock;
        this.maxKeys = maxKeys;
        this.node = node;
    }

    /**
     * Returns null if a rule names no function.
     *
     * @param part the version itself, or its pace
     */
    @Nullable
    LookedUp bind(ResolvedRule version, ResolvedRule part, Window window) {
        Periods periods = part.rate().periods();
        Lookup limits = lookup(Field.LIMIT_FROM, part.limitFrom(), 0, HIGHEST_LIMIT);
        Lookup anchors = periods == null ? null : lookup(Field.ANCHOR, part.anchor(), 1, periods.lastAnchor());
        if (limits == null && anchors == null) {
            return null;
        }
        boolean pace = !part.name().equals(version.name());
        var rate = part.rate();
        return new LookedUp(
                limits,
                anchors,
                limit -> window.allowance(rate, pace ? Pacing.ownShare(limit, version) : limit),
                window.allowance(rate, HIGHEST_LIMIT),
                places);
    }

    private @Nullable Lookup lookup(Field field, @Nullable String name, long least, long most) {
        if (name == null) {
            return null;
        }
        String title = "The " + field.word() + " function " + Words.quote(name.toLowerCase(Locale.ROOT));
        if (node != null) {
            node.invalidations.listen((rule, key) -> {
                var _ = invalidateHere(of(rule), key);
            });
        }
        KeyFunction function = Objects.requireNonNull(registry.apply(field, name), title);
        return byUse.computeIfAbsent(
                new Lookup.Use(title, least, most),
                use -> new Lookup(use, function, clock, maxKeys, key -> changed(use, key)));
    }

    private void changed(Lookup.Use use, Object key) {
        Lookup lookup = byUse.get(use);
        rules.get()
                .limiters()
                .filter(limiter -> limiter.lookedUp != null && limiter.lookedUp.all.contains(lookup))
                .forEach(limiter -> LookedUp.follow(limiter, key));
    }

    /**
     * Has every node ask a rule's functions again. The result completes when the master has the word; for one key, only
     * once this node has its new answer too.
     *
     * @param key {@link Keys#NONE} for all
     */
    public CompletableFuture<Void> invalidate(String rule, Object key) {
        List<Lookup> named = of(rule);
        if (named.isEmpty()) {
            throw new ConfigException("rule: " + Words.quote(rule)
                    + (rules.get().named(rule) == null ? " is not in force" : " has neither limitFrom nor anchor"));
        }
        CompletableFuture<Void> here = invalidateHere(named, key);
        return node == null ? here : CompletableFuture.allOf(here, node.invalidations.announce(rule, key));
    }

    public CompletableFuture<Void> invalidate(KeyView key) {
        return invalidate(key.rule(), Keys.parse(key.text()));
    }

    /**
     * Gives a rule's functions time to answer for a key that is new, unless it is named by a hash.
     *
     * @param typed how an operator has named the key
     */
    public void await(KeyView view, String typed) {
        Object key = Keys.parse(view.text());
        for (Limiter limiter : limiters(view.rule()).toList()) {
            if (limiter.allowances.covers(key)
                    && Stream.of(limiter.format.valuesOf(typed)).noneMatch(Digests::isHash)) {
                try {
                    LookedUp.await(limiter, key, () -> LookedUp.argument(LookedUp.hasHash(key) ? typed : key));
                } catch (IllegalStateException unanswered) {
                    // The view says so.
                }
            }
        }
    }

    private Stream<Limiter> limiters(String rule) {
        return rules.get().limiters().filter(limiter -> limiter.rule.name().equals(rule));
    }

    private static CompletableFuture<Void> invalidateHere(List<Lookup> lookups, Object key) {
        if (key.equals(Keys.NONE)) {
            lookups.forEach(Lookup::invalidateAll);
            return CompletableFuture.completedFuture(null);
        }
        return CompletableFuture.allOf(
                lookups.stream().map(lookup -> lookup.invalidate(key)).toArray(CompletableFuture<?>[]::new));
    }

    private List<Lookup> of(String rule) {
        return limiters(rule)
                .flatMap(limiter -> limiter.lookedUp == null ? Stream.empty() : limiter.lookedUp.all.stream())
                .distinct()
                .toList();
    }

    void close() {
        byUse.values().forEach(Lookup::close);
    }
}
