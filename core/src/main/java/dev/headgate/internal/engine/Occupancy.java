package dev.headgate.internal.engine;

import dev.headgate.internal.window.AdaptiveCounter;
import dev.headgate.internal.window.Counter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How an adaptive rule stands on this node, summed over its keys.
 *
 * @param limit negative while its controllers set none; a key without one counts with what it has in flight
 */
public record Occupancy(long inFlight, long limit) {
    public static final Occupancy NONE = new Occupancy(0, -1);

    /** Reading takes each key's lock, and must stay brief. */
    private static final int MOST_KEYS = 1_000;

    /** Returns null if the rule has too many keys to read. */
    static @Nullable Occupancy of(Limiter limiter) {
        List<Counter> counters = limiter.table.counters().limit(MOST_KEYS + 1).toList();
        return counters.size() > MOST_KEYS
                ? null
                : counters.stream()
                        .filter(counter -> limiter.allowances.covers(counter.key()))
                        .map(counter -> of((AdaptiveCounter) counter, limiter.clock.nanos()))
                        .reduce(NONE, Occupancy::plus);
    }

    private static Occupancy of(AdaptiveCounter counter, long now) {
        counter.lock();
        try {
            counter.advance(now, 0);
            int found = counter.found(now);
            return new Occupancy(counter.used(), found == Integer.MAX_VALUE ? -1 : found);
        } finally {
            counter.unlock();
        }
    }

    public Occupancy plus(Occupancy other) {
        return new Occupancy(inFlight + other.inFlight, limit < 0 && other.limit < 0 ? -1 : room() + other.room());
    }

    private long room() {
        return limit < 0 ? inFlight : limit;
    }
}
