package dev.headgate.simulation;

import dev.headgate.annotations.Algorithm;
import dev.headgate.rule.Rule;
import java.util.List;

/** How much of its limit a client was using, by its requests alone, as one limiter with no latency would see them. */
final class Load {

    private final List<Call> calls;

    /** The load as each request arrived, counting that request. */
    private final double[] atArrival;

    /** The request that last passed a bound. It answers for a whole flood, which would else take quadratic time. */
    private int lastAbove;

    Load(Rule rule, LimitHistory limits, List<Call> calls) {
        this.calls = calls;
        this.atArrival = new double[calls.size()];
        long window = rule.per().toNanos();
        switch (rule.algorithm()) {
            case SLIDING_WINDOW -> slide(window);
            case TOKEN_BUCKET -> drain(limits, window);
            case FIXED_WINDOW, CONCURRENCY, ADAPTIVE -> overlap(rule.algorithm(), window);
        }
    }

    /** Whether the load passed the bound between a request and its answer: later requests can overtake one that waits. */
    boolean passes(double bound, int index) {
        long answeredAt = calls.get(index).answeredAt;
        if (lastAbove >= index && calls.get(lastAbove).askedAt <= answeredAt && atArrival[lastAbove] > bound) {
            return true;
        }
        for (int i = index; i < calls.size() && calls.get(i).askedAt <= answeredAt; i++) {
            if (atArrival[i] > bound) {
                lastAbove = i;
                return true;
            }
        }
        return false;
    }

    double atArrival(int index) {
        return atArrival[index];
    }

    private void slide(long window) {
        long sum = 0;
        int first = 0;
        for (int i = 0; i < calls.size(); i++) {
            sum += calls.get(i).cost;
            while (calls.get(first).askedAt + window <= calls.get(i).askedAt) {
                sum -= calls.get(first++).cost;
            }
            atArrival[i] = (double) sum;
        }
    }

    /** Refused requests count too, as in the other algorithms, up to a second bucket. */
    private void drain(LimitHistory limits, long window) {
        double level = 0;
        for (int i = 0; i < calls.size(); i++) {
            long now = calls.get(i).askedAt;
            long before = calls.get(Math.max(0, i - 1)).askedAt;
            level = Math.max(0, level - (double) (now - before) * limits.lowest(before, now) / window);
            atArrival[i] = level + calls.get(i).cost;
            level = Math.min(2.0 * limits.highest(now, now), atArrival[i]);
        }
    }

    /** A request that is answered in a later window, or too close to a boundary to tell its side, is in both. */
    private void overlap(Algorithm algorithm, long window) {
        for (int i = 0; i < calls.size(); i++) {
            long now = calls.get(i).askedAt;
            long doubt = calls.get(i).node.world.longestRoundTrip * 11 / 10 + World.MILLI;
            long from = algorithm == Algorithm.CONCURRENCY
                    ? now
                    : now - Math.floorMod(World.EPOCH_MILLIS * World.MILLI + now, window) - doubt;
            for (int j = i; j >= 0 && calls.get(j).askedAt > from - 10 * World.SECOND; j--) {
                Call earlier = calls.get(j);
                boolean counts =
                        algorithm == Algorithm.CONCURRENCY ? earlier.endedAt >= from : earlier.answeredAt >= from;
                atArrival[i] += counts ? earlier.cost : 0;
            }
        }
    }
}
