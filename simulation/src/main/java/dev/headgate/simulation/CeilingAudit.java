package dev.headgate.simulation;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.rule.Rule;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;

/**
 * Judges every admission of one key against the promise that held at the time.
 *
 * <p>That is the ceiling, unless a node admitted with its breaker open or in a cool-down within the last window,
 * when it is 1.5 x ceiling + nodes. A loss of Redis data adds one limit. Left out are the admissions that a node
 * had not reported when it crashed or its lease ran out, and those of a node that was not a member.
 */
final class CeilingAudit {
    /** How many admissions were judged, how many of them by the strict ceiling, and the first violation. */
    record Result(long judged, long strict, List<String> violations) {}

    private final World world;
    private final Rule rule;
    private final LimitHistory limits;
    private final long windowNanos;
    private final List<Call> counted;

    private CeilingAudit(World world, User user, LimitHistory limits) {
        this.world = world;
        this.rule = user.rule;
        this.limits = limits;
        this.windowNanos = rule.algorithm() == Algorithm.CONCURRENCY
                ? 2 * User.HOLD_NANOS
                : rule.per().toNanos();
        this.counted = user.calls.stream()
                .filter(this::counts)
                .sorted(Comparator.comparingLong(call -> call.answeredAt))
                .toList();
    }

    static Result of(World world, User user, LimitHistory limits, NavigableSet<Long> losses) {
        return new CeilingAudit(world, user, limits).judge(losses);
    }

    private Result judge(NavigableSet<Long> losses) {
        int dearest = counted.stream().mapToInt(call -> call.cost).max().orElse(0);
        long degradedAt = Long.MIN_VALUE / 2;
        int settledFrom = 0;
        long settledLimit = rule.limit();
        long strict = 0;
        for (int i = 0; i < counted.size(); i++) {
            long at = counted.get(i).answeredAt;
            degradedAt = counted.get(i).degraded ? at : degradedAt;
            // A request that waits is judged by the limit that it found.
            long limit =
                    limits.highest(at - windowNanos - world.settings.maxWait().toNanos(), at);
            long ceiling = world.ceiling(rule, limit, dearest);
            boolean outage = at - degradedAt < windowNanos && rule.consistency() != Consistency.EXACT;
            // The nodes notice a loss at their next heartbeat.
            Long lostAt = losses.floor(at);
            boolean lost = lostAt != null
                    && at - lostAt
                            < windowNanos + 2 * world.settings.reportInterval().toNanos();
            long bound =
                    (outage ? ceiling * 3 / 2 + (long) world.nodes.size() * dearest : ceiling) + (lost ? limit : 0);
            strict += bound == ceiling ? 1 : 0;
            boolean settled = bound == ceiling && limit == limits.lowest(at, at);
            settledFrom = settled && limit == settledLimit ? settledFrom : i + 1;
            settledLimit = limit;
            if (rule.algorithm() == Algorithm.TOKEN_BUCKET) {
                bound *= 2; // a full bucket, and its refill during one window
                long taken = 0;
                for (int first = i; first >= settledFrom; first--) {
                    taken += counted.get(first).cost;
                    long allowed = limit + (at - counted.get(first).answeredAt + World.MILLI) * limit / windowNanos;
                    if (taken > world.ceiling(rule, allowed, dearest)) {
                        return violation(i, strict, taken, world.ceiling(rule, allowed, dearest));
                    }
                }
            }
            if (inWindow(i) > bound) {
                return violation(i, strict, inWindow(i), bound);
            }
        }
        return new Result(counted.size(), strict, List.of());
    }

    private Result violation(int index, long strict, long load, long bound) {
        long at = counted.get(index).answeredAt / World.MILLI;
        return new Result(index + 1L, strict, List.of(load + " against " + bound + " at " + at + " ms"));
    }

    private boolean counts(Call call) {
        long unreported = 2 * world.settings.reportInterval().toNanos();
        SimulatedLink link = call.node.link;
        boolean lost = (call.node.crashedAt != Long.MAX_VALUE && call.answeredAt >= link.heardAt - unreported)
                || (!call.degraded
                        && link.lapses.stream().anyMatch(lapse -> Math.abs(call.answeredAt - lapse) <= unreported));
        return call.admitted && call.member && !lost;
    }

    private long inWindow(int last) {
        long at = counted.get(last).answeredAt;
        long from = rule.algorithm() == Algorithm.FIXED_WINDOW
                ? at - Math.floorMod(World.EPOCH_MILLIS * World.MILLI + at, windowNanos) - 1
                : at - windowNanos;
        long sum = 0;
        for (int i = last; i >= 0 && counted.get(i).answeredAt > from; i--) {
            Call earlier = counted.get(i);
            sum += rule.algorithm() != Algorithm.CONCURRENCY || earlier.endedAt > at ? earlier.cost : 0;
        }
        return sum;
    }
}
