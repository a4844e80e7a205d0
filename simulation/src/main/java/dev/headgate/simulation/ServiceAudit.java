package dev.headgate.simulation;

import java.util.ArrayList;
import java.util.List;

/**
 * Judges every refusal of one key, whatever its status. It is false if the client, counting that request, stayed
 * within 90% of its limit until the answer. While a dead node is a member that is 40%, or nothing for a key that it
 * held a stored share of. Left out is the time in which the master does not answer every node.
 */
final class ServiceAudit {
    private static final double WITHIN = 0.9;
    private static final double WITH_A_DEAD_MEMBER = 0.4;

    /** How long the master keeps a silent node's part of an overloaded key, in case it is only cut off. */
    private static final long RESERVED_NANOS = 300 * World.SECOND;

    /** How many requests were owed an admission, and the refusals among them. */
    record Result(long owed, List<String> refusals) {}

    private ServiceAudit() {}

    static Result of(World world, User user) {
        return of(world, user, new LimitHistory(user.rule.limit()));
    }

    static Result of(World world, User user, LimitHistory limits) {
        Load load = new Load(user.rule, limits, user.calls);
        List<String> refusals = new ArrayList<>();
        long owed = 0;
        for (int i = 0; i < user.calls.size(); i++) {
            Call call = user.calls.get(i);
            double bound = promised(world, user.key, call) * limits.lowest(call.askedAt, call.answeredAt);
            if (load.atArrival(i) <= bound) {
                owed++;
                if (call.refused() && !load.passes(bound, i)) {
                    refusals.add(user.key + " refused at " + call.askedAt / World.MILLI + " ms, after "
                            + (call.answeredAt - call.askedAt) / World.MILLI + " ms, using " + load.atArrival(i));
                }
            }
        }
        return new Result(owed, refusals);
    }

    private static double promised(World world, String key, Call call) {
        if (call.degraded || call.node.crashedAt <= call.answeredAt || world.troubled(call.askedAt, call.answeredAt)) {
            return 0;
        }
        double promised = WITHIN;
        // The master notices the end of a lease at the next heartbeat.
        long membership =
                world.settings.lease().plus(world.settings.reportInterval()).toNanos();
        for (SimulatedNode dead : world.crashed) {
            long since = call.askedAt - dead.crashedAt;
            if (dead.crashedAt <= call.answeredAt && since < RESERVED_NANOS && dead.master.contended(key)) {
                return 0;
            }
            if (dead.crashedAt <= call.answeredAt && since < membership) {
                promised = Math.min(promised, dead.master.holds(key) ? 0 : WITH_A_DEAD_MEMBER);
            }
        }
        return promised;
    }
}
