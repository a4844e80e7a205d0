package dev.headgate.internal.engine;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;

/** The tallies of the rules in force. */
final class Tallies {
    private final Map<String, Tally> byLabel = new HashMap<>();
    private final Map<Set<Tally>, LongAdder> joint = new HashMap<>();

    private final Events events;

    Tallies(Events events) {
        this.events = events;
    }

    synchronized Tally of(String label) {
        return byLabel.computeIfAbsent(label, absent -> new Tally(label, events));
    }

    /** Returns what counts an admission for all of these at once. */
    synchronized LongAdder joint(Set<Tally> together) {
        return joint.computeIfAbsent(together, absent -> {
            LongAdder adder = new LongAdder();
            Tally leader = together.iterator().next();
            together.forEach(tally -> tally.join(adder, tally.equals(leader)));
            return adder;
        });
    }

    synchronized void retain(Set<Tally> inForce) {
        byLabel.values().retainAll(inForce);
        joint.forEach((together, adder) -> {
            if (!inForce.containsAll(together)) {
                together.forEach(tally -> tally.absorb(adder));
            }
        });
        joint.keySet().removeIf(together -> !inForce.containsAll(together));
    }
}
