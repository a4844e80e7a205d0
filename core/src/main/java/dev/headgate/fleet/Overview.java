package dev.headgate.fleet;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What all nodes say of themselves, merged.
 *
 * @param problem why it shows only this node, if so
 * @param requests each request once, however many rules it has met. Its rule is empty, and shadow mode rejects nothing.
 */
public record Overview(
        int periodMillis,
        @Nullable String problem,
        List<Status> nodes,
        Series requests,
        List<Series> traffic,
        List<Capacity> capacity,
        List<Trial> canary,
        List<HotKey> hotKeys,
        List<RejectedKey> rejections) {
    /**
     * A node's health.
     *
     * @param state a state of {@link dev.headgate.health.Health}, or {@code silent}
     * @param version the version of the live rules that it follows
     * @param problems those of its health, and why its file or the latest release is not in force
     * @param silentMillis for how long it has been silent, or 0
     */
    public record Status(
            String id,
            String region,
            String state,
            boolean far,
            double roundTripMillis,
            long trackedKeys,
            long unreportedKeys,
            long version,
            List<String> problems,
            long silentMillis) {
        /** The same node, last heard so long ago. */
        public Status silent(long millis) {
            return new Status(
                    id, region, "silent", far, roundTripMillis, trackedKeys, unreportedKeys, version, problems, millis);
        }
    }

    /** A rule's decisions in each of the last periods, oldest first. What shadow mode would reject counts as rejected. */
    public record Series(String rule, List<Long> allowed, List<Long> rejected) {}

    /**
     * An adaptive rule at the end of each of the last periods, oldest first, summed over nodes and keys.
     *
     * @param limit -1 where none was needed. A node or key without one adds what it had in flight.
     */
    public record Capacity(String rule, List<Long> inFlight, List<Long> limit) {}

    /** A canary's decisions beside those for the other keys, since the rules last changed. */
    public record Trial(String rule, long canaryAllowed, long canaryRejected, long restAllowed, long restRejected) {
        public Trial plus(Trial other) {
            return new Trial(
                    rule,
                    canaryAllowed + other.canaryAllowed,
                    canaryRejected + other.canaryRejected,
                    restAllowed + other.restAllowed,
                    restRejected + other.restRejected);
        }
    }

    /** A key's recent rate of requests, allowed or not, estimated from samples. */
    public record HotKey(String rule, String key, double perSecond) {}

    /**
     * The latest sampled rejection of a key for one cause.
     *
     * @param cause {@code window-full}, {@code share-empty}, {@code banned}, {@code paused}, {@code overload},
     *     {@code unavailable}, {@code missing-key} or {@code too-costly}
     * @param at by the master's clock, if there is one
     */
    public record RejectedKey(
            String rule, String key, String cause, long limit, long retryAfterMillis, Instant at, String region) {}
}
