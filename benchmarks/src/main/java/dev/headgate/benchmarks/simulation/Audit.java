package dev.headgate.benchmarks.simulation;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Judges every admission of one key against the promise that held at the time.
 *
 * <p>That is the ceiling, unless a node admitted with its breaker open or in a cool-down within the last window,
 * when it is 1.5 x ceiling + nodes. A loss of Redis data adds one limit. Left out are the admissions that a crashed
 * node had not reported, and those of a node that was not a member, since its lease had run out or never begun.
 */
final class Audit {
    private record Admission(long at, long heldNanos, SimulatedNode node, boolean degraded, boolean member) {}

    private final World world;
    private final Rule rule;
    private final long windowNanos;
    private final List<Admission> admissions = new ArrayList<>();
    private final NavigableMap<Long, Long> limits = new TreeMap<>();
    private final NavigableMap<Long, Long> losses = new TreeMap<>();
    private long spreadNanos;
    private long strict;
    private long judged;

    Audit(World world, Rule rule) {
        this.world = world;
        this.rule = rule;
        this.windowNanos = rule.algorithm() == Algorithm.CONCURRENCY
                ? 4 * World.SECOND
                : rule.per().toNanos();
        limits.put(Long.MIN_VALUE, rule.limit());
    }

    void admitted(SimulatedNode node, long heldNanos) {
        long heardAt = node.link.heardAt;
        boolean member =
                heardAt >= 0 && world.now() - heardAt < world.settings.lease().toNanos();
        admissions.add(new Admission(world.now(), heldNanos, node, node.degraded(), member));
    }

    void limitChanged(long limit, long heardWithinNanos) {
        limits.put(world.now(), limit);
        spreadNanos = heardWithinNanos;
    }

    void dataLost() {
        losses.put(world.now(), world.now());
    }

    long strict() {
        return strict;
    }

    long judged() {
        return judged;
    }

    List<String> violations() {
        List<Admission> counted = admissions.stream().filter(this::counts).toList();
        long degradedAt = Long.MIN_VALUE / 2;
        int settledFrom = 0;
        long settledLimit = rule.limit();
        for (int i = 0; i < counted.size(); i++) {
            Admission admission = counted.get(i);
            long at = admission.at;
            degradedAt = admission.degraded ? at : degradedAt;
            long limit = highestLimit(at - windowNanos - spreadNanos, at);
            long ceiling = world.ceiling(rule, limit);
            boolean outage = at - degradedAt < windowNanos && rule.consistency() != Consistency.EXACT;
            // The nodes notice a loss at their next heartbeat.
            Long lostAt = losses.floorKey(at);
            boolean lost = lostAt != null
                    && at - lostAt
                            < windowNanos + 2 * world.settings.reportInterval().toNanos();
            long bound = (outage ? ceiling * 3 / 2 + world.nodes.size() * rule.cost() : ceiling) + (lost ? limit : 0);
            judged++;
            strict += bound == ceiling ? 1 : 0;
            boolean settled = bound == ceiling && limit == limits.floorEntry(at).getValue();
            settledFrom = settled && limit == settledLimit ? settledFrom : i + 1;
            settledLimit = limit;
            long load = inWindow(counted, i) * rule.cost();
            if (rule.algorithm() == Algorithm.TOKEN_BUCKET) {
                bound *= 2; // a full bucket, and its refill during one window
                for (int first = settledFrom; first < i; first++) {
                    long allowed = limit + (at - counted.get(first).at + World.MILLI) * limit / windowNanos;
                    if ((i - first + 1) * rule.cost() > world.ceiling(rule, allowed)) {
                        return violation((i - first + 1) * rule.cost(), world.ceiling(rule, allowed), at);
                    }
                }
            }
            if (load > bound) {
                return violation(load, bound, at);
            }
        }
        return List.of();
    }

    private static List<String> violation(long load, long bound, long at) {
        return List.of(load + " against " + bound + " at " + at / World.MILLI + " ms");
    }

    private boolean counts(Admission admission) {
        SimulatedNode node = admission.node;
        long reportedBy =
                node.link.heardAt - 2 * world.settings.reportInterval().toNanos();
        return admission.member && (node.crashedAt == Long.MAX_VALUE || admission.at < reportedBy);
    }

    private long highestLimit(long from, long to) {
        return limits.subMap(limits.floorKey(from), true, to, true).entrySet().stream()
                .mapToLong(Map.Entry::getValue)
                .max()
                .orElseThrow();
    }

    private int inWindow(List<Admission> counted, int last) {
        long at = counted.get(last).at;
        long from = rule.algorithm() == Algorithm.FIXED_WINDOW
                ? at - Math.floorMod(World.EPOCH_MILLIS * World.MILLI + at, windowNanos) - 1
                : at - windowNanos;
        int count = 0;
        for (int i = last; i >= 0 && counted.get(i).at > from; i--) {
            Admission earlier = counted.get(i);
            count += rule.algorithm() != Algorithm.CONCURRENCY || earlier.at + earlier.heldNanos > at ? 1 : 0;
        }
        return count;
    }
}
