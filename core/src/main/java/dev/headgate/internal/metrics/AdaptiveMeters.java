package dev.headgate.internal.metrics;

import dev.headgate.internal.engine.Occupancy;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The limit and the calls in flight of each adaptive rule, for as long as it is one. */
final class AdaptiveMeters {
    private final MeterRegistry registry;
    private final Map<String, MeterGroup> groups = new HashMap<>();
    private volatile Map<String, Supplier<Optional<Occupancy>>> readers = Map.of();
    private boolean closed;

    AdaptiveMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    synchronized void follow(Map<String, Supplier<Optional<Occupancy>>> inForce) {
        readers = closed ? Map.of() : inForce;
        groups.forEach((rule, group) -> {
            if (!readers.containsKey(rule)) {
                group.remove();
            }
        });
        groups.keySet().retainAll(readers.keySet());
        readers.keySet().forEach(rule -> groups.computeIfAbsent(rule, this::register));
    }

    private MeterGroup register(String rule) {
        var group = new MeterGroup(registry, "rule", rule);
        group.gauge("adaptive.inflight", "What an adaptive rule has in flight", () -> read(rule, Occupancy::inFlight));
        group.gauge(
                "adaptive.limit",
                "The limit that an adaptive rule has found; infinite while it needs none",
                () -> read(rule, now -> now.limit() < 0 ? Double.POSITIVE_INFINITY : now.limit()));
        return group;
    }

    private double read(String rule, ToDoubleFunction<Occupancy> figure) {
        return readers.getOrDefault(rule, Optional::empty)
                .get()
                .map(figure::applyAsDouble)
                .orElse(Double.NaN);
    }

    synchronized void close() {
        closed = true;
        follow(Map.of());
    }
}
