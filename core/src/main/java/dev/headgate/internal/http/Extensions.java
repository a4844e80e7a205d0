package dev.headgate.internal.http;

import dev.headgate.decision.LimitEvent;
import dev.headgate.http.Rejection;
import dev.headgate.http.Reply;
import dev.headgate.http.Request;
import dev.headgate.internal.engine.KeyFunction;
import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Words;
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
    public final Functions<KeyFunction> limits = new Functions<>();
    public final Functions<KeyFunction> anchors = new Functions<>();
    public @Nullable Function<Rejection, Reply> rejection;

    /** Returns what is registered for {@code limitFrom} or {@code anchor}. */
    public @Nullable KeyFunction keyFunction(Field field, String name) {
        return (field == Field.ANCHOR ? anchors : limits).get(name);
    }

    public final List<Consumer<? super LimitEvent>> listeners = new ArrayList<>();

    /** Untyped, because Micrometer may be absent. */
    public @Nullable Object observations;

    /** Throws if a rule names a function of the key that is not registered. */
    public void checkKeyFunctions(ResolvedRule rule) {
        for (Field field : List.of(Field.LIMIT_FROM, Field.ANCHOR)) {
            String name = rule.spec().get(field, "");
            if (!name.isEmpty() && keyFunction(field, name) == null) {
                throw rule.problem(field, unregistered(name, field.word()) + ", or for the server with --lookup");
            }
        }
    }

    static String unregistered(String name, String builderMethod) {
        return Words.quote(name) + " is not registered; add it with Headgate.Builder." + builderMethod;
    }

    /** Returns one that later additions do not reach. */
    public Extensions copy() {
        var copy = new Extensions();
        copy.dimensions.known.putAll(dimensions.known);
        copy.costs.known.putAll(costs.known);
        copy.fallbacks.known.putAll(fallbacks.known);
        copy.limits.known.putAll(limits.known);
        copy.anchors.known.putAll(anchors.known);
        copy.rejection = rejection;
        copy.listeners.addAll(listeners);
        copy.observations = observations;
        return copy;
    }
}
