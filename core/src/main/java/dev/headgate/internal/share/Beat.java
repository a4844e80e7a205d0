package dev.headgate.internal.share;

import java.util.List;

/**
 * A heartbeat.
 *
 * @param sender the node
 * @param heard the position of the last notice that the node has heard
 * @param split the smallest split under which the node may have unreported usage, or 0 for none; with split
 *     {@code n}, its cold share of every key is {@code limit / 2n}
 * @param members the size of the fleet as last heard
 * @param region the node's region
 * @param rebuilt whether the node has reported all of its keys in this epoch
 * @param leaving whether this is the node's last message
 */
public record Beat(Sender sender, long heard, int split, int members, String region, boolean rebuilt, boolean leaving) {
    /**
     * The answer to a heartbeat.
     *
     * @param epoch the master's epoch
     * @param epochMillis the master's wall time
     * @param members the size of the fleet
     * @param split the split to use from now on, or 0 while the others have not made room
     * @param coolingDown whether shares are frozen until the master's view is rebuilt
     * @param heard the position up to which {@code notices} is complete
     * @param more whether there are later notices
     * @param notices the notices that the node has missed and that still hold
     */
    public record Roster(
            long epoch,
            long epochMillis,
            int members,
            int split,
            boolean coolingDown,
            long heard,
            boolean more,
            List<Notice> notices) {}
}
