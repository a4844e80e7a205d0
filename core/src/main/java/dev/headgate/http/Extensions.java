package dev.headgate.http;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The application's own code that rules refer to by name. Names are not case-sensitive. */
public final class Extensions {
    private final Map<String, Function<Request, @Nullable String>> dimensions;
    private final Map<String, ToLongFunction<Request>> costs;
    private final Map<String, Function<Rejection, Reply>> fallbacks;
    private final @Nullable Function<Rejection, Reply> rejection;

    private Extensions(Builder builder) {
        dimensions = Map.copyOf(builder.dimensions);
        costs = Map.copyOf(builder.costs);
        fallbacks = Map.copyOf(builder.fallbacks);
        rejection = builder.rejection;
    }

    public static Builder builder() {
        return new Builder();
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

    @Nullable
    Function<Rejection, Reply> rejection() {
        return rejection;
    }

    private static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** Collects extensions. Each name can be registered once. */
    public static final class Builder {
        private final Map<String, Function<Request, @Nullable String>> dimensions = new HashMap<>();
        private final Map<String, ToLongFunction<Request>> costs = new HashMap<>();
        private final Map<String, Function<Rejection, Reply>> fallbacks = new HashMap<>();
        private @Nullable Function<Rejection, Reply> rejection;

        private Builder() {}

        /** Defines a dimension for {@code by}. A null or blank result means that the request has no value. */
        public Builder dimension(String name, Function<Request, @Nullable String> resolver) {
            return register("dimension", dimensions, name, resolver);
        }

        /** Defines a function for {@code cost}. */
        public Builder cost(String name, ToLongFunction<Request> function) {
            return register("cost function", costs, name, function);
        }

        /** Defines a degraded answer for {@code fallback}. */
        public Builder fallback(String name, Function<Rejection, Reply> fallback) {
            return register("fallback", fallbacks, name, fallback);
        }

        /** Replaces the reply to every rejection that has no fallback. */
        public Builder rejection(Function<Rejection, Reply> response) {
            rejection = Objects.requireNonNull(response);
            return this;
        }

        public Extensions build() {
            return new Extensions(this);
        }

        private <T> Builder register(String kind, Map<String, T> known, String name, T code) {
            if (known.putIfAbsent(fold(name), Objects.requireNonNull(code)) != null) {
                throw new IllegalArgumentException("the " + kind + " '" + name + "' is registered twice");
            }
            return this;
        }
    }
}
