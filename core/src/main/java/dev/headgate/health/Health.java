package dev.headgate.health;

import java.time.Duration;
import java.util.List;

/**
 * How a node stands with its fleet.
 *
 * @param state whether limits are being shared
 * @param nodes the size of the fleet, as last heard
 * @param far whether the node is so far from the master that it admits on its part of the tolerance before it waits
 * @param roundTrip the best recent round trip to the master
 * @param unreportedKeys how many keys wait for a report
 * @param failedCalls how many calls to the master have failed or been slow
 * @param problems what is wrong, each with its mend where there is one; a connected node can have some too
 */
public record Health(
        State state,
        int nodes,
        boolean far,
        Duration roundTrip,
        long unreportedKeys,
        long failedCalls,
        List<String> problems) {
    /** The health of a node without Redis. */
    public static final Health ALONE = new Health(State.ALONE, 1, false, Duration.ZERO, 0, 0, List.of());

    /** The states of a node. */
    public enum State {
        /** No Redis is configured. */
        ALONE,
        /** The master has not answered yet. */
        JOINING,
        /** Limits are shared. */
        CONNECTED,
        /** The breaker is open: rules follow their {@code onFailure}. */
        DISCONNECTED,
        /** The master is back and rebuilds its view; shares do not move. */
        COOLING_DOWN
    }
}
