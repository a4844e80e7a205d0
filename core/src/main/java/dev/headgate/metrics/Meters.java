package dev.headgate.metrics;

import dev.headgate.decision.Engine;
import dev.headgate.decision.Tally;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** An engine's meters. The registry reads them when it is scraped, so a request never calls Micrometer. */
public final class Meters implements AutoCloseable {
    private static final String KEYS = "headgate.keys";

    private final MeterRegistry registry;
    private final List<Meter> meters = new ArrayList<>();
    private boolean closed;

    private Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    /** Registers meters for the engine and for each of its rules, present and future. */
    public static Meters bind(Engine engine, MeterRegistry registry) {
        var meters = new Meters(registry);
        // The registry would hand back the other limiter's meters, and closing this one would then remove them.
        if (registry.find(KEYS).gauge() != null) {
            System.getLogger(Meters.class.getName())
                    .log(Level.INFO, "This limiter publishes no metrics, because another has its meter registry.");
            return meters;
        }
        meters.addEngine(engine);
        engine.onTally(meters::addRule);
        return meters;
    }

    private synchronized void addEngine(Engine engine) {
        meters.add(Gauge.builder(KEYS, engine, Engine::trackedKeys)
                .description("Keys that this node tracks")
                .register(registry));
        meters.add(FunctionCounter.builder("headgate.evictions", engine, Engine::evictions)
                .description("Keys with usage that were dropped to stay within maxKeys")
                .register(registry));
    }

    private synchronized void addRule(Tally tally) {
        if (closed) {
            return;
        }
        addOutcome(tally, "allowed", Tally::allowed);
        addOutcome(tally, "rejected", Tally::rejected);
        meters.add(FunctionCounter.builder("headgate.shadow.rejections", tally, Tally::shadowed)
                .description("Requests that a rule in shadow mode would have rejected")
                .tag("rule", tally.rule())
                .register(registry));
    }

    private void addOutcome(Tally tally, String outcome, ToDoubleFunction<Tally> total) {
        meters.add(FunctionCounter.builder("headgate.decisions", tally, total)
                .description("Requests that a rule allowed or rejected")
                .tags("rule", tally.rule(), "outcome", outcome)
                .register(registry));
    }

    /** Removes the meters, so that a registry which outlives the application holds nothing of it. */
    @Override
    public synchronized void close() {
        closed = true;
        meters.forEach(registry::remove);
        meters.clear();
    }
}
