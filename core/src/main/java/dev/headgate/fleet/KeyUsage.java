package dev.headgate.fleet;

import java.util.List;

/**
 * A key across the fleet, as of the nodes' last reports.
 *
 * @param key its text form, which holds no secret
 * @param blockedMillis how much longer this node knows it to be locked out
 * @param canary whether a canary decides for it
 */
public record KeyUsage(
        String rule,
        String key,
        long limit,
        long used,
        long blockedMillis,
        boolean exempt,
        boolean canary,
        List<Holding> regions) {
    /** What one node or region uses of a key, and its stored share. The region of a node that has left is empty. */
    public record Holding(String region, long used, long share) {}
}
