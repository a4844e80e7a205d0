package dev.headgate.share;

import dev.headgate.window.Counter;

/**
 * Estimates how fast requests for one key arrive at this node, rejected ones too unless it is paused. The estimate
 * remembers about the last twenty requests, so it is steady for a slow key and quick for a fast one.
 */
class Demand {
    private static final double REMEMBERED_REQUESTS = 20;
    /** A key is slower than was thought once this many expected requests have failed to come. */
    private static final double MISSED_REQUESTS = 5;
    /** A first few requests in quick succession are no reason to ask for the whole limit. */
    private static final int GROWTH = 8;

    private static final double SHORTEST_SPAN_NANOS = 1e6;

    /** The cost of the latest request. */
    int cost = 1;

    private int offered;
    private long sampledAt;
    private long offeredAt;
    private float amount;
    private float spanNanos;
    private float perNano;
    private boolean paused;

    Demand(long now) {
        sampledAt = now;
        offeredAt = now;
    }

    /** Keeps the estimate as it is until the next offer, since the requests until then are not counted. */
    final void pause() {
        paused = true;
    }

    final boolean paused() {
        return paused;
    }

    final void offer(int requestCost, long now) {
        if (paused) {
            paused = false;
            offered = 0;
            sampledAt = now;
        }
        cost = Math.max(1, requestCost);
        offered = (int) Math.min(Integer.MAX_VALUE, (long) offered + requestCost);
        offeredAt = now;
    }

    /** Forgets a request that was refunded, since it needed no lasting room. */
    final void withdraw(int requestCost) {
        int unsampled = Math.min(offered, requestCost);
        offered -= unsampled;
        amount = Math.max(0, amount - (requestCost - unsampled));
    }

    /** Folds the requests since the last sample into the estimate. */
    final void sample(long now, long windowNanos) {
        if (paused) {
            return;
        }
        double elapsed = Math.max(0, now - sampledAt);
        double requests = Math.max(offered, perNano * elapsed) / cost;
        double kept = Math.exp(-requests / REMEMBERED_REQUESTS - elapsed / Math.max((double) windowNanos, 5e9));
        amount = (float) (amount * kept + offered);
        spanNanos = (float) (spanNanos * kept + elapsed);
        double steady = Math.max(0, amount - cost) / Math.max(SHORTEST_SPAN_NANOS, spanNanos);
        double sudden = (offered - 2 * Math.sqrt((double) offered * cost)) / Math.max(SHORTEST_SPAN_NANOS, elapsed);
        double silent = MISSED_REQUESTS * cost / Math.max(1, now - offeredAt);
        double rate = Math.min(Math.max(steady, sudden), silent);
        if (rate > steady) {
            spanNanos = (float) (amount / rate);
        } else if (rate < steady) {
            amount = (float) (rate * spanNanos);
        }
        perNano = (float) rate;
        offered = 0;
        sampledAt = now;
    }

    /** Returns the cost expected to arrive within {@code nanos}. */
    final double expected(long nanos) {
        return paused ? 0 : (double) perNano * nanos;
    }

    /** Returns the share that would serve the next {@code nanos}, with {@code deviations} of margin for chance. */
    final int shareFor(Counter counter, long nanos, double deviations, long now) {
        int used = counter.used();
        double share;
        if (counter.window().holdsPermits()) {
            share = used + Math.min(expected(nanos), used / 2.0 + cost * (1 + deviations));
        } else {
            long span = Math.min(nanos, counter.window().nanos());
            double growth = GROWTH * Math.max(1, amount / cost / REMEMBERED_REQUESTS);
            double arriving = Math.min(expected(span), growth * ((double) used + amount));
            double base = counter.usedAfter(span, now) + arriving;
            share = (span < nanos ? base : Math.max(used, base)) + deviations * Math.sqrt(arriving * cost);
        }
        return (int) Math.min(counter.limit(), Math.round(share));
    }
}
