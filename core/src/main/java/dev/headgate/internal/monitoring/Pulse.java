package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.Capacity;
import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself in each period. Every list in it has a bound.
 *
 * @param sentAt in epoch milliseconds by the node's clock; 0 from an older node
 * @param requests null from an older node
 * @param capacity the same
 */
record Pulse(
        int format,
        long sentAt,
        Status node,
        @Nullable Series requests,
        List<Series> traffic,
        @Nullable List<Capacity> capacity,
        List<Trial> canary,
        List<HotKey> hotKeys,
        List<RejectedKey> rejections) {
    /** Only the node's status. */
    Pulse brief() {
        return new Pulse(format, sentAt, node, null, List.of(), null, List.of(), List.of(), List.of());
    }
}
