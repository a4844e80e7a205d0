package dev.headgate.internal.http;

import dev.headgate.http.Rejection;
import dev.headgate.http.Reply;
import dev.headgate.http.Request;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The application's own code that rules refer to by name. Names are not case-sensitive, and each is registered once. */
public final class Extensions {
    private final Map<String, Function<Request, @Nullable String>> dimensions = new HashMap<>();
    private final Map<String, ToLongFunction<Request>> costs = new HashMap<>();
    private final Map<String, Function<Rejection, Reply>> fallbacks = new HashMap<>();
    private @Nullable Function<Rejection, Reply> rejection;

    /** Returns one that later additions do not reach. */
    public Extensions copy() {
        var copy = new Extensions();
        copy.dimensions.putAll(dimensions);
        copy.costs.putAll(costs);
        copy.fallbacks.putAll(fallbacks);
        copy.rejection = rejection;
        return copy;
    }

    public void addDimension(String name, Function<Request, @Nullable String> resolver) {
        register("dimension", dimensions, name, resolver);
    }

    public void addCost(String name, ToLongFunction<Request> function) {
        register("cost function", costs, name, function);
    }

    public void addFallback(String name, Function<Rejection, Reply> fallback) {
        register("fallback", fallbacks, name, fallback);
    }

    public void rejection(Function<Rejection, Reply> response) {
        rejection = Objects.requireNonNull(response);
    }

    @Nullable
    Function<Rejection, Reply> rejection() {
        return rejection;
    }

    @Nullable
    Function<Request, @Nullable String> dimension(String name) {
        return dimensions.get(fold(name));
    }

    @Nullable
    ToLongFunction<Request> cost(String name) {
        return costs.get(fold(name));
    }

    @Nullable
    Function<Rejection, Reply> fallback(String name) {
        return fallbacks.get(fold(name));
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    private static <T> void register(String kind, Map<String, T> known, String name, T code) {
        if (known.putIfAbsent(fold(name), Objects.requireNonNull(code)) != null) {
            throw new IllegalArgumentException("the " + kind + " '" + name + "' is registered twice");
        }
    }
}
