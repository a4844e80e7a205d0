package dev.headgate.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key across the fleet, as of the nodes' last reports.
 *
 * @param key its text form, which holds no secret
 * @param blockedMillis how much longer this node knows it to be locked out, or its address to be blocked
 * @param canary whether a canary decides for it
 * @param recorded whether this node or the master has a record of it under this rule
 * @param caveat why the limit and the usage do not tell whether its requests pass, if so
 * @param rejection its latest under any rule and on any node, if that was seconds ago. Reports lag, so it may have one
 *     while its usage is under the limit.
 * @param otherRules those under which the same key is known to be in use
 */
public record KeyUsage(
        String rule,
        String key,
        long limit,
        long used,
        long blockedMillis,
        boolean exempt,
        boolean canary,
        List<Holding> regions,
        boolean recorded,
        @Nullable String caveat,
        Overview.@Nullable RejectedKey rejection,
        List<String> otherRules) {
    /** What one node or region uses of a key, and its stored share. The region of a node that has left is empty. */
    public record Holding(String region, long used, long share) {}
}
