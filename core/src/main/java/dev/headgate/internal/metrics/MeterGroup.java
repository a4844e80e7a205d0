package dev.headgate.internal.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Meters that come and go together. Their names start with {@code headgate.} */
final class MeterGroup {
    private final MeterRegistry registry;
    private final Tags common;
    private final List<Meter> meters = new ArrayList<>();

    MeterGroup(MeterRegistry registry, String... tags) {
        this.registry = registry;
        this.common = Tags.of(tags);
    }

    /** The registry holds the source weakly, so it must be something that the limiter keeps. */
    <T> void counter(String name, String meaning, T source, ToDoubleFunction<T> total, String... tags) {
        add(FunctionCounter.builder("headgate." + name, source, total)
                .description(meaning)
                .tags(common.and(tags))::register);
    }

    void gauge(String name, String meaning, Supplier<Number> value, String... tags) {
        add(Gauge.builder("headgate." + name, value).description(meaning).tags(common.and(tags))::register);
    }

    /** Returns what takes the times, in nanoseconds. */
    LongConsumer timer(String name, String meaning, double... bucketMillis) {
        var buckets = Arrays.stream(bucketMillis).mapToObj(millis -> Duration.ofNanos(Math.round(millis * 1e6)));
        var builder = Timer.builder("headgate." + name).description(meaning);
        Timer timer = add(builder.serviceLevelObjectives(buckets.toArray(Duration[]::new))::register);
        return nanos -> timer.record(nanos, TimeUnit.NANOSECONDS);
    }

    <M extends Meter> M add(Function<MeterRegistry, M> registration) {
        M meter = registration.apply(registry);
        meters.add(meter);
        return meter;
    }

    void remove() {
        meters.forEach(registry::remove);
    }
}
