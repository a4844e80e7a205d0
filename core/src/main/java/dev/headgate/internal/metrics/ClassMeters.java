package dev.headgate.internal.metrics;

import dev.headgate.annotations.Priority;
import dev.headgate.internal.engine.ClassTally;
import dev.headgate.internal.syntax.Words;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;

/** The decisions by class of each rule that has {@code priority}, for as long as it has. */
final class ClassMeters {
    private static final String MEANING = "Requests of one class that a rule allowed, rejected or would have rejected";

    private final MeterRegistry registry;
    private final Map<ClassTally, MeterGroup> groups = new HashMap<>();
    private boolean closed;

    ClassMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    synchronized void follow(Map<String, ClassTally> inForce) {
        groups.entrySet().stream()
                .filter(entry -> !inForce.containsValue(entry.getKey()))
                .forEach(entry -> entry.getValue().remove());
        groups.keySet().retainAll(inForce.values());
        if (!closed) {
            inForce.forEach((rule, tally) -> groups.computeIfAbsent(tally, absent -> register(rule, tally)));
        }
    }

    private MeterGroup register(String rule, ClassTally tally) {
        var group = new MeterGroup(registry, "rule", rule);
        for (Priority priority : Priority.values()) {
            for (ClassTally.Fate outcome : ClassTally.Fate.values()) {
                String[] tags = {"priority", Words.of(priority), "outcome", Words.of(outcome)};
                group.counter("priority.decisions", MEANING, tally, it -> it.count(priority, outcome), tags);
            }
        }
        return group;
    }

    synchronized void close() {
        closed = true;
        follow(Map.of());
    }
}
