package dev.headgate.simulation;

import java.util.LongSummaryStatistics;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A rule's limit over time. A change reaches every node within a second. */
final class LimitHistory {
    static final long SPREAD_NANOS = World.SECOND;

    private final NavigableMap<Long, Long> changes = new TreeMap<>();

    LimitHistory(long first) {
        changes.put(Long.MIN_VALUE, first);
    }

    void change(long at, long limit) {
        changes.put(at, limit);
    }

    long highest(long from, long to) {
        return within(from, to).getMax();
    }

    long lowest(long from, long to) {
        return within(from, to).getMin();
    }

    private LongSummaryStatistics within(long from, long to) {
        return changes.subMap(changes.floorKey(from - SPREAD_NANOS), true, to, true).values().stream()
                .mapToLong(Long::longValue)
                .summaryStatistics();
    }
}
