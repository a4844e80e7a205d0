package dev.headgate.internal.metrics;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Keeps a group of meters for each of some things, for as long as a rule in force has it.
 *
 * @param <T> what the meters read, or its name
 */
final class RuleMeters<T> {
    private final Map<T, MeterGroup> groups = new HashMap<>();
    private boolean closed;

    /** The old ones go first, since the registry would hand them back in place of new ones of their names. */
    synchronized void follow(Collection<T> inForce, Function<T, MeterGroup> register) {
        Set<T> gone = new HashSet<>(groups.keySet());
        inForce.forEach(gone::remove);
        gone.stream().map(groups::remove).forEach(MeterGroup::remove);
        if (!closed) {
            inForce.forEach(each -> groups.computeIfAbsent(each, register));
        }
    }

    synchronized void close() {
        closed = true;
        groups.values().forEach(MeterGroup::remove);
        groups.clear();
    }
}
