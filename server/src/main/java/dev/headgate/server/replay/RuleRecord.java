package dev.headgate.server.replay;

import dev.headgate.annotations.Count;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Period;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one rule. A key that must make room is folded into the totals, so memory is bounded; should it come
 * back, it counts as a new one.
 */
final class RuleRecord {
    private static final Comparator<KeyRecord> BY_PEAK =
            Comparator.<KeyRecord>comparingLong(key -> key.peak).thenComparingLong(key -> key.requests);
    private static final Comparator<KeyRecord> BY_LIMITED =
            Comparator.<KeyRecord>comparingLong(key -> key.limited).thenComparing(BY_PEAK);

    final Rule rule;
    long requests;
    long limited;
    long keys;
    long limitedKeys;

    private final int top;
    private final long windowMicros;
    private final @Nullable Window calendar;
    /** Least recently seen first. */
    private final Map<Object, KeyRecord> open = new LinkedHashMap<>(16, 0.75f, true);

    private final Queue<KeyRecord> highest = new PriorityQueue<>(BY_PEAK);
    private final Queue<KeyRecord> mostLimited = new PriorityQueue<>(BY_LIMITED);
    private final TreeMap<Long, Long> keysByPeak = new TreeMap<>();

    RuleRecord(Rule rule, int top) {
        this.rule = rule;
        this.top = top;
        this.calendar = rule.calendar() == null ? null : ResolvedRule.of(rule).window();
        this.windowMicros = TimeUnit.MICROSECONDS.convert(rule.per());
    }

    /** Notes a request, and returns its key's record. */
    KeyRecord note(Object key, long epochNanos, int status) {
        KeyRecord record = open.computeIfAbsent(key, KeyRecord::new);
        requests++;
        record.requests++;
        if (rule.count() == Count.ALL || (rule.count() == Count.FAILURES) == (status >= 400)) {
            record.count(slice(epochNanos), epochNanos);
        }
        return record;
    }

    /** Under a calendar, each period is one slice, and a whole window away from the last. */
    private long slice(long epochNanos) {
        Period period = calendar == null ? null : calendar.periodAt(TimeUnit.NANOSECONDS.toMillis(epochNanos), 0);
        return period != null
                ? period.startMillis()
                : TimeUnit.NANOSECONDS.toMicros(epochNanos) * KeyRecord.SLICES / windowMicros;
    }

    int openKeys() {
        return open.size();
    }

    /** Folds the key that was seen longest ago into the totals. */
    void closeOldest() {
        Iterator<KeyRecord> oldest = open.values().iterator();
        KeyRecord key = oldest.next();
        oldest.remove();
        keys++;
        keysByPeak.merge(key.peak, 1L, Long::sum);
        keep(highest, key);
        if (key.limited > 0) {
            limitedKeys++;
            keep(mostLimited, key);
        }
    }

    /** The peak that this share of the closed keys stayed within. */
    long peakAt(double share) {
        long seen = 0;
        for (Map.Entry<Long, Long> each : keysByPeak.entrySet()) {
            seen += each.getValue();
            if (seen >= share * keys) {
                return each.getKey();
            }
        }
        return 0;
    }

    List<KeyRecord> highest() {
        return highest.stream().sorted(BY_PEAK.reversed()).toList();
    }

    List<KeyRecord> mostLimited() {
        return mostLimited.stream().sorted(BY_LIMITED.reversed()).toList();
    }

    private void keep(Queue<KeyRecord> best, KeyRecord key) {
        best.add(key);
        if (best.size() > top) {
            best.remove();
        }
    }
}
