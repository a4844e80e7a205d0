package dev.headgate.internal.engine;

import dev.headgate.annotations.Priority;
import java.util.concurrent.atomic.AtomicLongArray;

/** Running totals of one rule's decisions by class. Only a rule with {@code priority} or {@code fairBy} adds to them. */
@SuppressWarnings("EnumOrdinal")
public final class ClassTally {
    /** What became of a request. */
    public enum Fate {
        ALLOWED,
        REJECTED,
        /** A rule in shadow mode would have rejected it. */
        SHADOWED
    }

    private static final int OUTCOMES = Fate.values().length;

    private final AtomicLongArray counts = new AtomicLongArray(Levels.CLASSES * OUTCOMES);

    void add(Priority priority, Fate outcome) {
        counts.incrementAndGet(priority.ordinal() * OUTCOMES + outcome.ordinal());
    }

    public long count(Priority priority, Fate outcome) {
        return counts.get(priority.ordinal() * OUTCOMES + outcome.ordinal());
    }
}
