package dev.headgate.internal.engine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.headgate.decision.LimitEvent.ThresholdReached;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.share.Report.Figure;
import dev.headgate.internal.share.UsageWatcher;
import dev.headgate.internal.syntax.Percents;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Keys;
import dev.headgate.internal.window.Period;
import dev.headgate.internal.window.Window;
import java.time.Instant;

/**
 * Sees when a key of one limiter has reached a threshold: by the node's own usage as it grows, and by the fleet's at each
 * report. It looks at the level and not for the moment of crossing, so whatever is missed once is seen at the key's next use.
 */
final class Thresholds implements UsageWatcher {
    private static final long MILLI = 1_000_000;
    private static final long SECOND_MILLIS = 1_000;

    /** The master rounds an expiry up by less than this part of the window. */
    private static final int ROUNDING_PART = 8192;

    private record KeyAndPercent(Object key, int percent) {}

    /** A threshold that has been reached, of which the listeners hear if nobody has told of it yet. */
    final class Crossing {
        final ThresholdReached event;
        final long within;
        final long end;
        private final KeyAndPercent id;

        private Crossing(KeyAndPercent id, ThresholdReached event, long within, long end) {
            this.id = id;
            this.event = event;
            this.within = within;
            this.end = end;
        }

        /** Part of the stored format. */
        String name() {
            return ruleId + '\n' + event.key() + '\n' + event.percent();
        }

        void lookAgainAt(long time) {
            quietUntil.asMap().replace(id, end, Math.min(end, time));
        }
    }

    private final String rule;
    private final String ruleId;
    private final int[] percents;
    private final Crossings crossings;

    /** Only spares the marks a question at each request, so it may forget. */
    private final Cache<KeyAndPercent, Long> quietUntil;

    Thresholds(ResolvedRule rule, Crossings crossings, long maxKeys) {
        this.rule = rule.name();
        this.ruleId = rule.sharedId();
        this.percents = rule.thresholds().stream().mapToInt(Percents::of).toArray();
        this.crossings = crossings;
        this.quietUntil = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumSize(maxKeys)
                .build();
    }

    /** Looks at a counter whose usage has grown. Needs its lock. */
    void charged(Counter counter, long now) {
        reported(counter, Figure.NONE, now);
    }

    @Override
    public boolean reported(Counter counter, Figure figure, long now) {
        if (!reaches((long) counter.used() + figure.elsewhere(), percents[0], counter)
                || counter.anchor() == Allowance.UNKNOWN_ANCHOR) {
            return true;
        }
        Window window = counter.window();
        long wall = window.epochMillis(now);
        Period period = window.periodAt(wall, counter.anchor());
        long left = period == null ? counter.spanNanos() / MILLI : period.endMillis() - wall;
        // The last period's usage lingers for a moment, here and for longer at the master.
        long linger = period == null ? 0 : Math.min(left / 2, SECOND_MILLIS + window.nanos() / MILLI / ROUNDING_PART);
        boolean stale = figure.elsewhere() > 0 && figure.firstMillis() < linger;
        long used = (long) counter.usedAfter(linger * MILLI, now) + (stale ? 0 : figure.elsewhere());
        // Clocks differ, so a fixed period is known by its middle.
        long within = period == null ? 0 : (period.startMillis() + period.endMillis()) / 2 - wall;
        for (int i = 0; i < percents.length && reaches(used, percents[i], counter); i++) {
            var id = new KeyAndPercent(counter.key(), percents[i]);
            Long quiet = quietUntil.getIfPresent(id);
            if (quiet == null || now >= quiet) {
                var event = new ThresholdReached(
                        Instant.ofEpochMilli(wall),
                        rule,
                        Keys.text(id.key),
                        id.percent,
                        used,
                        counter.limit(),
                        Instant.ofEpochMilli(wall + left));
                var crossing = new Crossing(id, event, now + within * MILLI, now + left * MILLI);
                quietUntil.put(id, crossing.end);
                crossings.add(crossing);
            }
        }
        return !stale;
    }

    private static boolean reaches(long used, int percent, Counter counter) {
        return counter.limit() > 0 && used * 100 >= (long) percent * counter.limit();
    }
}
