package dev.headgate.internal.metrics;

import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Events;
import dev.headgate.internal.syntax.Words;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.System.Logger.Level;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Marks the observation of a rejected request. It is loaded only if the application has given a registry. */
public final class Observations implements Supplier<Consumer<Decision>> {
    private final ObservationRegistry registry;

    public Observations(Object registry) {
        this.registry = (ObservationRegistry) registry;
    }

    @Override
    public Consumer<Decision> get() {
        Observation current = registry.getCurrentObservation();
        return current == null ? Events.NO_TRACE : refusal -> mark(current, refusal);
    }

    /** Of high cardinality, because the others would become tags of the application's own timers. */
    private static void mark(Observation observation, Decision refusal) {
        try {
            observation
                    .highCardinalityKeyValue("headgate.rule", refusal.rule(0).name())
                    .highCardinalityKeyValue("headgate.outcome", Words.of(refusal.outcome()))
                    .event(Observation.Event.of("headgate.rejected"));
        } catch (RuntimeException e) {
            System.getLogger(Observations.class.getName()).log(Level.DEBUG, "A trace could not be marked", e);
        }
    }
}
