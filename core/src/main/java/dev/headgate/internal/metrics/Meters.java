package dev.headgate.internal.metrics;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.headgate.health.Health.State;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.monitoring.Monitor;
import dev.headgate.internal.syntax.Words;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shows a limiter to Micrometer. Meters read the engine's own tallies when they are scraped, so a request pays nothing
 * for them. Tags hold only a rule's name or a fixed word, so the number of series is bounded by the number of rules.
 */
public final class Meters implements AutoCloseable {
    private static final String KEYS = "headgate.keys";

    private final Engine engine;
    private final MeterRegistry registry;
    private final List<Meter> meters = new ArrayList<>();
    private final Map<Tally, List<Meter>> byRule = new HashMap<>();
    private boolean closed;

    public Meters(Engine engine, MeterRegistry registry) {
        this.engine = engine;
        this.registry = registry;
    }

    /** Registers the node's meters, and from now on those of each rule for as long as it is in force. */
    public void bind(
            Monitor monitor, Supplier<Number> version, Supplier<Number> problems, @Nullable TimedMaster master) {
        // The registry would hand back the other limiter's meters, and closing this one would then remove them.
        if (registry.find(KEYS).gauge() != null) {
            System.getLogger(Meters.class.getName())
                    .log(Level.INFO, "This limiter publishes no metrics, because another has its meter registry.");
            return;
        }
        gauge(KEYS, "Keys that this node tracks", engine::trackedKeys);
        counter(
                "headgate.evictions",
                "Keys with usage that were dropped to stay within maxKeys",
                engine,
                Engine::evictions);
        counter("headgate.forgotten.keys", "Spent or banned keys freed early", engine, Engine::forgottenKeys);
        monitor.onDecisionTime(timer(
                "headgate.decision.duration", "Sampled decisions, without waits", 1, 10, 100, 1_000, 5_000, 50_000));
        gauge("headgate.rules.version", "The version of the live rules that this node follows", version);
        gauge("headgate.rules.problems", "Edits and releases that this node could not put in force", problems);
        if (master != null) {
            addSharing(master, monitor);
        }
        engine.onPublication(rules -> follow(rules.tallies(), master == null ? null : monitor));
    }

    private synchronized void follow(List<Tally> inForce, @Nullable Monitor fleet) {
        Set<Tally> gone = new HashSet<>(byRule.keySet());
        inForce.forEach(gone::remove);
        gone.forEach(tally -> Objects.requireNonNull(byRule.remove(tally)).forEach(registry::remove));
        for (Tally tally : inForce) {
            if (!closed && !byRule.containsKey(tally)) {
                int first = meters.size();
                addRule(tally, fleet);
                List<Meter> added = meters.subList(first, meters.size());
                byRule.put(tally, List.copyOf(added));
                added.clear();
            }
        }
    }

    /** Adds what only a node in a fleet has. */
    private void addSharing(TimedMaster master, Monitor monitor) {
        master.onTime(timer(
                "headgate.sync.duration",
                "Answered calls to the master",
                1_000,
                5_000,
                25_000,
                100_000,
                200_000,
                500_000,
                1_000_000));
        engine.onWait(timer(
                "headgate.wait.duration",
                "Requests that waited for a top-up",
                1_000,
                10_000,
                100_000,
                200_000,
                500_000,
                1_000_000,
                2_000_000));
        gauge("headgate.sync.lag.seconds", "Time since the master last answered", master::secondsSinceAnswer);
        gauge(
                "headgate.sync.backlog",
                "Keys that wait for a report",
                () -> engine.health().unreportedKeys());
        counter(
                "headgate.sync.errors",
                "Calls to the master that failed or were slow",
                engine,
                it -> it.health().failedCalls());
        gauge(
                "headgate.nodes",
                "The size of the fleet, as last heard",
                () -> engine.health().nodes());
        for (State state : List.of(State.JOINING, State.CONNECTED, State.DISCONNECTED, State.COOLING_DOWN)) {
            gauge(
                    "headgate.breaker.state",
                    "1 for the node's present state; disconnected means an open breaker",
                    () -> engine.health().state() == state ? 1 : 0,
                    "state",
                    Words.of(state));
        }
        add(() -> FunctionTimer.builder(
                        "headgate.script.duration",
                        monitor,
                        it -> it.echo().scriptCalls(),
                        it -> it.echo().scriptMicros(),
                        MICROSECONDS)
                .description("Scripts that the master has run, for all of its clients")
                .register(registry));
    }

    private void addRule(Tally tally, @Nullable Monitor fleet) {
        String rule = tally.rule();
        String decisions = "Requests that a rule allowed or rejected";
        counter("headgate.decisions", decisions, tally, Tally::allowed, "rule", rule, "outcome", "allowed");
        counter("headgate.decisions", decisions, tally, Tally::rejected, "rule", rule, "outcome", "rejected");
        counter(
                "headgate.shadow.rejections",
                "Requests that a rule in shadow mode would have rejected",
                tally,
                Tally::shadowed,
                "rule",
                rule);
        counter(
                "headgate.empty.share.rejections",
                "Rejections for an empty share, with the window not known to be full",
                tally,
                Tally::emptyShare,
                "rule",
                rule);
        counter(
                "headgate.unavailable.rejections",
                "Rejections because the limit could not be checked",
                tally,
                Tally::unavailable,
                "rule",
                rule);
        counter(
                "headgate.shadow.errors",
                "Requests that a rule in shadow mode could not read",
                tally,
                Tally::errors,
                "rule",
                rule);
        if (fleet != null) {
            counter("headgate.waits", "Requests that waited for a top-up", tally, Tally::waits, "rule", rule);
            gauge(
                    "headgate.overshoot.ratio",
                    "By what fraction of the limit the fleet has passed it, for recently rejected keys",
                    () -> fleet.overshoot(rule),
                    "rule",
                    rule);
        }
    }

    private <T> void counter(String name, String description, T source, ToDoubleFunction<T> total, String... tags) {
        add(() -> FunctionCounter.builder(name, source, total)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    private void gauge(String name, String description, Supplier<Number> value, String... tags) {
        add(() -> Gauge.builder(name, value).description(description).tags(tags).register(registry));
    }

    private synchronized LongConsumer timer(String name, String description, long... bucketMicros) {
        if (closed) {
            return nanos -> {};
        }
        Timer timer = Timer.builder(name)
                .description(description)
                .serviceLevelObjectives(Arrays.stream(bucketMicros)
                        .map(MICROSECONDS::toNanos)
                        .mapToObj(Duration::ofNanos)
                        .toArray(Duration[]::new))
                .register(registry);
        meters.add(timer);
        return nanos -> timer.record(nanos, NANOSECONDS);
    }

    private synchronized void add(Supplier<Meter> registration) {
        if (!closed) {
            meters.add(registration.get());
        }
    }

    /** Removes the meters, so that a registry which outlives the application holds nothing of it. */
    @Override
    public synchronized void close() {
        closed = true;
        follow(List.of(), null);
        meters.forEach(registry::remove);
        meters.clear();
    }
}
