package dev.headgate.internal.engine;

import dev.headgate.annotations.Priority;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the class and the tenant of a call, for one {@link Link} whose rule has {@code priority} or {@code fairBy}. */
public final class Ranking<R> {
    static final Priority USUAL = Priority.NORMAL;

    private static final long FNV_PRIME = 0x100000001B3L;

    /** The registered dimensions that reading a call runs. */
    final Set<String> code = new HashSet<>();

    final Effort effort;

    private final Divisions divisions;
    private final KeyFormat format;
    private final Function<R, Priority> priority;
    private final List<Source<R>> tenant;

    private Ranking(Limiter limiter, Divisions divisions, KeyReader<R> reader) {
        this.divisions = divisions;
        this.format = limiter.format;
        List<String> fairBy = limiter.rule.fairBy();
        priority = limiter.rule.priority().isEmpty() ? call -> USUAL : reader.priority(limiter.rule);
        tenant = fairBy.isEmpty() ? List.of() : reader.tenant(limiter.rule);
        Effort most = limiter.rule.asksWhoTheUserIs() ? Effort.PRINCIPAL : Effort.HEADER;
        for (int i = 0; i < tenant.size(); i++) {
            Effort needed = tenant.get(i).effort();
            most = needed.compareTo(most) > 0 ? needed : most;
            if (needed == Effort.APPLICATION) {
                code.add(fairBy.get(i));
            }
        }
        effort = most;
    }

    static <R> @Nullable Ranking<R> of(Limiter limiter, KeyReader<R> reader) {
        return limiter.divisions == null ? null : new Ranking<>(limiter, limiter.divisions, reader);
    }

    /** Returns the class of this name, in any letter case; the usual one for anything else. */
    public static Priority named(@Nullable String name) {
        return Priority.CRITICAL.name().equalsIgnoreCase(name)
                ? Priority.CRITICAL
                : Priority.LOW.name().equalsIgnoreCase(name) ? Priority.LOW : USUAL;
    }

    /** Calls that lack their tenant count as one. */
    Charge rank(Charge charge, R call) {
        long hash = 0;
        for (Source<R> source : tenant) {
            String part = format.part(Integer.MAX_VALUE, source.reader().apply(call));
            for (int i = 0; part != null && i < part.length(); i++) {
                hash = (hash ^ part.charAt(i)) * FNV_PRIME;
            }
            hash = (hash ^ (hash >>> 29) ^ Character.MAX_VALUE) * FNV_PRIME;
        }
        return new RankedCharge(charge, new Flow.Id(priority.apply(call), hash), divisions);
    }
}
