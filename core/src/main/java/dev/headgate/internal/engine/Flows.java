package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.Arrivals.TICKS;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Window;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The flows of one key, within bounds, and what each asks for. Guarded by their {@link Division}. */
final class Flows {
    static final int MOST_PER_KEY = 2_048;
    static final int MOST_PER_RULE = 16_384;

    /** A key may always have this many, however many the rule's other keys have. */
    private static final int ASSURED = 8;

    private static final long SHORTEST_SPAN_NANOS = 1_000_000_000;
    private static final int REMEMBERED_HOLDS = 16;

    /** In the order of their last request, so that a flood of new tenants drives out its own kind. */
    private final Map<Flow.Id, Flow> byId = new LinkedHashMap<>(16, 0.75f, true);

    private final Arrivals[] byClass = new Arrivals[Levels.CLASSES];
    private final long[] heldByClass = new long[Levels.CLASSES];
    private final Window window;
    private AtomicInteger ofRule;
    private long tick;
    private long tickEndsAt;
    private long overflowedAt = Long.MIN_VALUE / 2;
    private double holdNanos;

    Flows(Window window, AtomicInteger ofRule, long now) {
        this.ofRule = ofRule;
        this.window = window;
        this.tickEndsAt = now + spanNanos() / TICKS;
        for (int rank = 0; rank < byClass.length; rank++) {
            byClass[rank] = new Arrivals(0);
        }
    }

    /** Returns the time over which demand is measured: a window, or about how long a permit is held. */
    long spanNanos() {
        return Math.max(SHORTEST_SPAN_NANOS, window.hasRate() ? window.nanos() : Long.highestOneBit((long) holdNanos));
    }

    /** Returns for how long an admission takes up room. */
    double lastsNanos(Flow flow) {
        return flow.holdNanos > 0 ? flow.holdNanos : lastsNanos();
    }

    double lastsNanos() {
        return window.hasRate() ? (double) window.nanos() : holdNanos > 0 ? holdNanos : SHORTEST_SPAN_NANOS;
    }

    /** Returns whether a new tick has begun. */
    boolean advance(long now) {
        if (now < tickEndsAt) {
            return false;
        }
        long length = spanNanos() / TICKS;
        long passed = (now - tickEndsAt) / length + 1;
        tick += passed;
        tickEndsAt += passed * length;
        return true;
    }

    Flow of(Flow.Id id, Counter ofKey, long now) {
        Flow flow = byId.get(id);
        if (flow == null) {
            if (byId.size() >= MOST_PER_KEY || (byId.size() >= ASSURED && ofRule.get() >= MOST_PER_RULE)) {
                byId.remove(byId.keySet().iterator().next());
                overflowedAt = tick;
            } else {
                ofRule.incrementAndGet();
            }
            flow = new Flow(id, ofKey.blank(), tick, now);
            flow.allot(ofKey.limit(), ofKey.limit());
            byId.put(id, flow);
        }
        flow.seenAt = now;
        return flow;
    }

    void arrive(Flow flow, int cost, long now) {
        flow.lastAt = now;
        advanced(flow.arrivals).add(cost);
        advanced(byClass[flow.rank()]).add(cost);
    }

    void admit(Flow flow, int cost, long now) {
        // What a tenant has taken of a bucket that nobody else wanted is not held against it for ever.
        int most = window.refills() ? Math.max(cost, flow.usage.limit()) : Integer.MAX_VALUE;
        flow.usage.add(Math.max(0, Math.min(cost, most - flow.used(now))), now);
        heldByClass[flow.rank()] += cost;
    }

    void refund(Flow flow, int cost, long stamp, long now) {
        flow.used(now);
        flow.usage.refund(cost, stamp, now);
        heldByClass[flow.rank()] = Math.max(0, heldByClass[flow.rank()] - cost);
        if (window.hasRate()) {
            advanced(flow.arrivals).withdraw(cost);
            advanced(byClass[flow.rank()]).withdraw(cost);
        } else {
            flow.holdNanos = blend(flow.holdNanos, now - stamp);
            holdNanos = blend(holdNanos, now - stamp);
        }
    }

    private static double blend(double mean, long nanos) {
        return mean == 0 ? Math.max(1, nanos) : mean + (Math.max(1, nanos) - mean) / REMEMBERED_HOLDS;
    }

    /** Returns the permits of the classes below this one. */
    long heldBelow(int rank) {
        long held = 0;
        for (int lower = rank + 1; lower < Levels.CLASSES; lower++) {
            held += heldByClass[lower];
        }
        return held;
    }

    /** Brings each flow's demand up to date, and drops those that have ended. Returns by class what no flow accounts for. */
    double[] measure(long now) {
        int before = byId.size();
        byId.values()
                .removeIf(flow ->
                        advanced(flow.arrivals).hasEnded() && now - flow.seenAt > spanNanos() && flow.used(now) == 0);
        ofRule.addAndGet(byId.size() - before);
        double[] untracked = new double[Levels.CLASSES];
        for (int rank = 0; rank < untracked.length; rank++) {
            untracked[rank] = advanced(byClass[rank]).recent();
            heldByClass[rank] = 0;
        }
        for (Flow flow : byId.values()) {
            int used = flow.used(now);
            double load =
                    Math.max(flow.arrivals.mean(), flow.earlyPace(spanNanos(), now)) * lastsNanos(flow) / spanNanos();
            // Permits that are held for long, or never released, have not shown in the mean yet.
            flow.demand = window.hasRate() || now - flow.lastAt < 2 * lastsNanos(flow) ? load : Math.max(load, used);
            untracked[flow.rank()] -= flow.arrivals.recent();
            heldByClass[flow.rank()] += used;
        }
        for (int rank = 0; rank < untracked.length; rank++) {
            untracked[rank] = tick - overflowedAt > TICKS ? 0 : Math.max(0, untracked[rank]) * perSpan();
        }
        return untracked;
    }

    /** Returns how much of the limit an arrival in a span stands for. */
    double perSpan() {
        return lastsNanos() / spanNanos();
    }

    /** Returns what the last span has asked for, in the units of the limit. */
    double recent() {
        double sum = 0;
        for (Arrivals arrivals : byClass) {
            sum += advanced(arrivals).recent();
        }
        return sum * perSpan();
    }

    Collection<Flow> all() {
        return byId.values();
    }

    /** A request that is still under way may add a flow afterwards, which must not count against the rule for ever. */
    void clear() {
        ofRule.addAndGet(-byId.size());
        ofRule = new AtomicInteger();
        byId.clear();
    }

    private Arrivals advanced(Arrivals arrivals) {
        arrivals.advance(tick);
        return arrivals;
    }
}
