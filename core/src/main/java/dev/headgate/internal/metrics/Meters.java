package dev.headgate.internal.metrics;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import dev.headgate.annotations.Priority;
import dev.headgate.health.Health.State;
import dev.headgate.internal.engine.ClassTally;
import dev.headgate.internal.engine.Engine;
import dev.headgate.internal.engine.Events;
import dev.headgate.internal.engine.Occupancy;
import dev.headgate.internal.engine.Tally;
import dev.headgate.internal.engine.Tally.Event;
import dev.headgate.internal.live.RuleUpdates;
import dev.headgate.internal.monitoring.Monitor;
import dev.headgate.internal.share.Node;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.KeyTables;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import java.lang.System.Logger.Level;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shows a limiter to Micrometer. Meters read the engine's own tallies when they are scraped, so a request pays nothing
 * for them. Tags hold only a rule's name or a fixed word, so the number of series is bounded by the number of rules.
 */
public final class Meters {
    private final MeterRegistry registry;
    private final Monitor monitor;

    private final MeterGroup own;
    private final RuleMeters<Tally> decisions = new RuleMeters<>();
    private final RuleMeters<Map.Entry<String, ClassTally>> classes = new RuleMeters<>();
    private final RuleMeters<String> adaptive = new RuleMeters<>();
    private volatile Map<String, Supplier<Optional<Occupancy>>> occupancies = Map.of();

    public Meters(@Nullable Object chosen, Monitor monitor) {
        this.registry = chosen == null ? Metrics.globalRegistry : (MeterRegistry) chosen;
        this.monitor = monitor;
        this.own = new MeterGroup(registry);
    }

    /** Registers the node's meters, and from now on those of each rule for as long as it is in force. */
    public void bind(Engine engine, @Nullable Node node, RuleUpdates rules) {
        // The registry would hand back the other limiter's meters, and closing this one would then remove them.
        if (registry.find("headgate.keys").gauge() != null) {
            System.getLogger(Meters.class.getName())
                    .log(Level.INFO, "This limiter publishes no metrics, because another has its meter registry.");
            return;
        }
        KeyTables keys = engine.tables();
        own.gauge("keys", "Keys that this node tracks", keys::size);
        own.counter(
                "evictions", "Keys with usage that were dropped to stay within maxKeys", keys, KeyTables::evictions);
        own.counter("forgotten.keys", "Spent or banned keys freed early", keys, KeyTables::forgottenKeys);
        own.counter(
                "blocked.range.rejections",
                "Requests from blocked address ranges",
                engine.blocks().tally(),
                tally -> tally.count(Event.REJECTED));
        own.gauge("rules.version", "The version of the live rules that this node follows", rules::version);
        own.gauge(
                "rules.problems",
                "Edits and releases that this node could not put in force",
                () -> rules.problems().size());
        monitor.onDecisionTime(
                own.timer("decision.duration", "Sampled decisions, without waits", .001, .01, .1, 1, 5, 50));
        if (engine.events().anyListener()) {
            addEvents(engine.events());
        }
        if (node != null) {
            engine.onWait(own.timer("wait.duration", Event.WAITED.meaning, 1, 10, 100, 200, 500, 1_000, 2_000));
            addSharing(node);
        }
        engine.onPublication(published -> {
            occupancies = published.occupancies();
            adaptive.follow(occupancies.keySet(), this::addAdaptive);
            classes.follow(published.classTallies().entrySet(), rule -> addClasses(rule.getKey(), rule.getValue()));
            decisions.follow(published.tallies(), tally -> addRule(tally, node != null));
        });
    }

    private void addEvents(Events events) {
        own.counter("events.errors", "Events at which a listener threw", events, Events::failures);
        for (Events.EventKind kind : Events.EventKind.values()) {
            own.counter(
                    "events.dropped",
                    "Events that no listener heard",
                    events,
                    it -> it.dropped(kind),
                    "kind",
                    Words.of(kind));
        }
    }

    private void addSharing(Node node) {
        node.onCallTime(own.timer("sync.duration", "Answered calls to the master", 1, 5, 25, 100, 200, 500, 1_000));
        own.gauge("sync.lag.seconds", "Time since the master last answered", () -> node.silentNanos() / 1e9);
        own.gauge(
                "sync.backlog",
                "Keys that wait for a report",
                () -> node.health().unreportedKeys());
        own.counter(
                "sync.errors",
                "Calls to the master that failed or were slow",
                node,
                it -> it.health().failedCalls());
        own.gauge(
                "nodes",
                "The size of the fleet, as last heard",
                () -> node.health().nodes());
        String breaker = "1 for the node's present state; disconnected means an open breaker";
        for (State state : EnumSet.complementOf(EnumSet.of(State.ALONE))) {
            own.gauge("breaker.state", breaker, () -> node.state() == state ? 1 : 0, "state", Words.of(state));
        }
        var scripts = FunctionTimer.builder(
                "headgate.script.duration",
                monitor,
                it -> it.echo().scriptCalls(),
                it -> it.echo().scriptMicros(),
                MICROSECONDS);
        own.add(scripts.description("Scripts that the master has run, for all of its clients")::register);
    }

    private MeterGroup addAdaptive(String rule) {
        var group = new MeterGroup(registry, "rule", rule);
        group.gauge("adaptive.inflight", "What an adaptive rule has in flight", () -> read(rule, Occupancy::inFlight));
        group.gauge(
                "adaptive.limit",
                "The limit that an adaptive rule has found; infinite while it needs none",
                () -> read(rule, now -> now.limit() < 0 ? Double.POSITIVE_INFINITY : now.limit()));
        return group;
    }

    private double read(String rule, ToDoubleFunction<Occupancy> figure) {
        return occupancies
                .getOrDefault(rule, Optional::empty)
                .get()
                .map(figure::applyAsDouble)
                .orElse(Double.NaN);
    }

    private MeterGroup addClasses(String rule, ClassTally tally) {
        String meaning = "Requests of one class that a rule allowed, rejected or would have rejected";
        var group = new MeterGroup(registry, "rule", rule);
        for (Priority priority : Priority.values()) {
            for (ClassTally.Fate outcome : ClassTally.Fate.values()) {
                String[] tags = {"priority", Words.of(priority), "outcome", Words.of(outcome)};
                group.counter("priority.decisions", meaning, tally, it -> it.count(priority, outcome), tags);
            }
        }
        return group;
    }

    private MeterGroup addRule(Tally tally, boolean shared) {
        var rule = new MeterGroup(registry, "rule", tally.rule());
        rule.counter(Event.REJECTED.meter, Event.REJECTED.meaning, tally, Tally::allowed, "outcome", "allowed");
        for (Event event : Event.values()) {
            String[] tags = event == Event.REJECTED ? new String[] {"outcome", "rejected"} : new String[0];
            if (shared || event != Event.WAITED) {
                rule.counter(event.meter, event.meaning, tally, it -> it.count(event), tags);
            }
        }
        if (shared) {
            String meaning = "By what fraction of the limit the fleet has passed it, for recently rejected keys";
            rule.gauge("overshoot.ratio", meaning, () -> monitor.overshoot(tally.rule()));
        }
        return rule;
    }

    /** Removes the meters, so that a registry which outlives the application holds nothing of it. */
    public synchronized void close() {
        decisions.close();
        classes.close();
        adaptive.close();
        own.remove();
    }
}
