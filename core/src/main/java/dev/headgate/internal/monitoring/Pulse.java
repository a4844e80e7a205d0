package dev.headgate.internal.monitoring;

import dev.headgate.fleet.Overview.Capacity;
import dev.headgate.fleet.Overview.HotKey;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.fleet.Overview.Series;
import dev.headgate.fleet.Overview.Status;
import dev.headgate.fleet.Overview.Trial;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node says of itself in each period. Every list in it has a bound.
 *
 * @param sentAt in epoch milliseconds by the node's clock; 0 from an older node
 * @param requests null from an older node
 * @param capacity the same
 * @param rejections only those whose cause release 0.1.0 knows, since its page fails on any other
 * @param otherRejections the rest; null from an older node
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
        List<RejectedKey> rejections,
        @Nullable List<RejectedKey> otherRejections) {
    private static final Set<String> FIRST_CAUSES =
            Set.of("window-full", "share-empty", "banned", "unavailable", "missing-key");

    static boolean hasFirstCause(RejectedKey rejection) {
        return FIRST_CAUSES.contains(rejection.cause());
    }

    Stream<RejectedKey> allRejections() {
        return Stream.concat(rejections.stream(), otherRejections == null ? Stream.empty() : otherRejections.stream());
    }

    /** Only the node's status. */
    Pulse brief() {
        return new Pulse(format, sentAt, node, null, List.of(), null, List.of(), List.of(), List.of(), null);
    }
}
