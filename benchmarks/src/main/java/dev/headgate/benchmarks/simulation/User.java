package dev.headgate.benchmarks.simulation;

import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import java.util.function.BiConsumer;

/** Sends one key's traffic to the fleet, and to the reference: one exact sliding log with no latency. */
final class User {
    final Timeline offered = new Timeline();
    final Timeline admitted = new Timeline();
    final Timeline reference = new Timeline();
    final Rule rule;
    final String key;
    private final World world;
    private final Shape shape;
    private final long windowNanos;
    private final double meanGapNanos;
    private final long startedAt;
    private final long endsAt;
    private int referenceExpired;
    BiConsumer<SimulatedNode, Decision> onAdmission = (node, decision) -> {};
    long longestWaitNanos;

    User(World world, Rule rule, String key, Shape shape, long windowNanos, long forNanos) {
        this.world = world;
        this.rule = rule;
        this.key = key;
        this.shape = shape;
        this.windowNanos = windowNanos;
        long span = shape.spanNanos(windowNanos);
        this.meanGapNanos = span / (shape.load * rule.limit() / rule.cost());
        this.startedAt = world.now();
        this.endsAt = startedAt + (shape.burst() ? span : forNanos);
        scheduleNext();
    }

    private void scheduleNext() {
        long gap = (long) (meanGapNanos * -Math.log(1 - world.random.nextDouble()));
        if (world.now() + gap < endsAt) {
            world.after(gap, this::request);
        }
    }

    private void request() {
        scheduleNext();
        long now = world.now();
        int place = shape.place(world, now - startedAt);
        // A load balancer passes over nodes that are down.
        for (int tried = 0; tried < world.nodes.size(); tried++) {
            SimulatedNode node = world.nodes.get((place + tried) % world.nodes.size());
            if (node.serving) {
                offered.add(now);
                judgeByReference(now);
                var unused = node.request(rule, key).thenAccept(decision -> decided(node, decision, now));
                return;
            }
        }
    }

    private void decided(SimulatedNode node, Decision decision, long askedAt) {
        longestWaitNanos = Math.max(longestWaitNanos, world.now() - askedAt);
        if (decision.allowed()) {
            admitted.add(world.now());
            onAdmission.accept(node, decision);
        }
    }

    private void judgeByReference(long now) {
        while (referenceExpired < reference.size() && reference.get(referenceExpired) + windowNanos <= now) {
            referenceExpired++;
        }
        if ((reference.size() - referenceExpired + 1) * rule.cost() <= rule.limit()) {
            reference.add(now);
        }
    }

    /**
     * Counts a timeline's events, with those of the last window fading out. A plain count would hide a fleet that
     * falls a little further behind the reference in each window.
     */
    double credit(Timeline timeline) {
        double sum = 0;
        for (int i = 0; i < timeline.size(); i++) {
            sum += shape.burst() ? 1 : Math.max(0, Math.min(1, (double) (endsAt - timeline.get(i)) / windowNanos));
        }
        return sum;
    }

    double service() {
        return credit(admitted) / credit(reference);
    }

    int worstWindow() {
        return admitted.mostWithin(windowNanos, 0);
    }
}
