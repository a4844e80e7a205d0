package dev.headgate.simulation;

import dev.headgate.annotations.Algorithm;
import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;

/** Sends one key's traffic to the fleet, and to the reference: one exact sliding log with no latency. */
final class User {
    /** The mean time for which a permit is held. */
    static final long HOLD_NANOS = 2 * World.SECOND;

    final List<Call> calls = new ArrayList<>();
    final Timeline admitted = new Timeline();
    final Timeline reference = new Timeline();
    final Rule rule;
    final String key;
    private final World world;
    private final long windowNanos;
    private Shape shape = Shape.EVEN;
    private long startedAt;
    private long endsAt;
    private int dearest;
    private int referenceExpired;
    private int offeredExpired;
    private long offeredInWindow;

    long longestWaitNanos;

    /** A user who sends nothing by itself. */
    User(World world, Rule rule, String key, long windowNanos) {
        this.world = world;
        this.rule = rule;
        this.key = key;
        this.windowNanos = windowNanos;
    }

    User(World world, Rule rule, String key, Shape shape, long windowNanos, long forNanos) {
        this(world, rule, key, windowNanos);
        this.shape = shape;
        this.startedAt = world.now();
        this.endsAt = startedAt + (shape.burst() ? shape.spanNanos(windowNanos) : forNanos);
        if (shape.pages()) {
            world.after(world.random.nextLong(Math.min(windowNanos, forNanos)), () -> page(0));
        } else {
            poisson();
        }
    }

    /** From now on each request costs anything from 1 to this. The reference then no longer applies. */
    User costsUpTo(int most) {
        dearest = most;
        return this;
    }

    private int drawCost() {
        return dearest == 0 ? (int) rule.cost() : world.random.nextInt(1, dearest + 1);
    }

    private double meanCost() {
        return dearest == 0 ? (double) rule.cost() : (dearest + 1) / 2.0;
    }

    private void poisson() {
        long gap = exponential(shape.spanNanos(windowNanos) * meanCost() / (shape.load * rule.limit()));
        if (world.now() + gap < endsAt) {
            world.after(gap, () -> {
                poisson();
                send(shape.place(world, world.now() - startedAt, 0), drawCost());
            });
        }
    }

    /**
     * A page is one request to 90% of the limit, small ones more often, all at once or over up to half a second. The
     * user leaves out what would take it past 90%.
     */
    private void page(int number) {
        double most = Math.max(1, shape.load * rule.limit() / meanCost());
        long size = Math.round(
                world.random.nextBoolean()
                        ? Math.pow(most, world.random.nextDouble())
                        : most * world.random.nextDouble());
        long span = world.random.nextBoolean() ? 1 : world.random.nextLong(1, 500 * World.MILLI);
        for (int i = 0; i < size; i++) {
            world.after(world.random.nextLong(span), () -> {
                int cost = drawCost();
                if (offeredInWindow() + cost <= shape.load * rule.limit()) {
                    send(shape.place(world, 0, number), cost);
                }
            });
        }
        long gap = exponential(windowNanos / 4.0);
        if (world.now() + gap < endsAt) {
            world.after(gap, () -> page(number + 1));
        }
    }

    private long exponential(double meanNanos) {
        return (long) (meanNanos * -Math.log(1 - world.random.nextDouble()));
    }

    private long offeredInWindow() {
        while (offeredExpired < calls.size() && calls.get(offeredExpired).askedAt + windowNanos <= world.now()) {
            offeredInWindow -= calls.get(offeredExpired++).cost;
        }
        return offeredInWindow;
    }

    /** Sends a request now. A load balancer passes over nodes that are down. */
    void send(int place, int cost) {
        for (int tried = 0; tried < world.nodes.size(); tried++) {
            SimulatedNode node = world.nodes.get((place + tried) % world.nodes.size());
            if (node.serving) {
                Call call = new Call(world.now(), cost, node);
                calls.add(call);
                node.inFlight += holdsPermits() ? 1 : 0;
                offeredInWindow += cost;
                judgeByReference(call.askedAt);
                var _ = node.request(rule, key, cost).thenAccept(decision -> decided(call, decision));
                return;
            }
        }
    }

    private void decided(Call call, Decision decision) {
        long now = world.now();
        longestWaitNanos = Math.max(longestWaitNanos, now - call.askedAt);
        call.answeredAt = now;
        call.endedAt = now;

        call.admitted = decision.allowed();
        call.degraded = call.node.degraded()
                || (call.node.link.failing()
                        && now - call.askedAt >= world.settings.maxWait().toNanos());
        call.member = call.node.link.heardAt >= 0
                && now - call.node.link.heardAt < world.settings.lease().toNanos();
        if (decision.allowed()) {
            admitted.add(now);
        }
        if (decision.needsCompletion()) {
            call.endedAt = now + world.random.nextLong(2 * HOLD_NANOS);
            world.after(call.endedAt - now, decision::close);
        }
        if (holdsPermits()) {
            world.after(call.endedAt - now, () -> call.node.inFlight--);
        }
    }

    private boolean holdsPermits() {
        return rule.algorithm() == Algorithm.CONCURRENCY;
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
     * Counts a timeline's events. Under overload those of the last window fade out, since a plain count would hide a
     * fleet that falls a little further behind the reference in each window.
     */
    double credit(Timeline timeline) {
        double sum = 0;
        for (int i = 0; i < timeline.size(); i++) {
            boolean fades = shape.load > 1 && !shape.burst();
            sum += fades ? Math.max(0, Math.min(1, (double) (endsAt - timeline.get(i)) / windowNanos)) : 1;
        }
        return sum;
    }

    double service() {
        return credit(admitted) / credit(reference);
    }

    int worstWindow() {
        return admitted.mostWithin(windowNanos, 0);
    }

    /** Returns how many requests took longer than this. */
    long waited(long nanos) {
        return calls.stream()
                .filter(call -> call.answeredAt - call.askedAt > nanos)
                .count();
    }
}
