package dev.headgate.internal.http;

import dev.headgate.decision.LimitEvent;
import dev.headgate.http.Rejection;
import dev.headgate.http.Reply;
import dev.headgate.http.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The application's own code that rules refer to by name. */
public final class Extensions {
    /** Names are not case-sensitive, and each is registered once. */
    public static final class Functions<T> {
        private final Map<String, T> known = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        public void add(String kind, String name, T code) {
            if (known.putIfAbsent(name.strip(), Objects.requireNonNull(code)) != null) {
                throw new IllegalArgumentException("the " + kind + " '" + name + "' is registered twice");
            }
        }

        @Nullable
        T get(String name) {
            return known.get(name);
        }
    }

    public final Functions<Function<Request, @Nullable String>> dimensions = new Functions<>();
    public final Functions<ToLongFunction<Request>> costs = new Functions<>();
    public final Functions<Function<Rejection, Reply>> fallbacks = new Functions<>();
    public @Nullable Function<Rejection, Reply> rejection;
    public final List<Consumer<? super LimitEvent>> listeners = new ArrayList<>();

    /** Untyped, because Micrometer may be absent. */
    public @Nullable Object observations;

    /** Returns one that later additions do not reach. */
    public Extensions copy() {
        var copy = new Extensions();
        copy.dimensions.known.putAll(dimensions.known);
        copy.costs.known.putAll(costs.known);
        copy.fallbacks.known.putAll(fallbacks.known);
        copy.rejection = rejection;
        copy.listeners.addAll(listeners);
        copy.observations = observations;
        return copy;
    }
}
