package dev.headgate.internal.share;

import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.Refill;
import dev.headgate.internal.window.Usage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests for one key that arrive at this node, rejected ones too unless it is paused: how many, and how fast. The
 * estimate remembers about the last twenty requests, so it is steady for a slow key and quick for a fast one.
 */
final class Demand {
    private static final double REMEMBERED_REQUESTS = 20;
    /** A key is slower than was thought once this many expected requests have failed to come. */
    private static final double MISSED_REQUESTS = 5;
    /** A first few requests in quick succession are no reason to ask for the whole limit. */
    private static final int GROWTH = 8;

    private static final double SHORTEST_SPAN_NANOS = 1e6;

    /** Just under the shortest Retry-After. */
    private static final long SHORTEST_PAUSE_NANOS = 900_000_000;

    /** The cost of the latest request. */
    private int cost = 1;

    /** All requests by their arrival. Until one waits or is refused, the key's own counter says the same. */
    private @Nullable Counter arrivals;

    /** When a bucket that had served those arrivals at once would be full again. */
    private long fullAt;

    private long turnedUpAt;

    private int offered;
    private long sampledAt;
    private long offeredAt;
    private float amount;
    private float spanNanos;
    private float perNano;
    private boolean paused;
    private boolean fresh;

    Demand(long now) {
        sampledAt = now;
        offeredAt = now;
    }

    /** Keeps the estimate as it is until the next offer, since the requests until then are not counted. */
    void pause() {
        paused = true;
    }

    int cost() {
        return cost;
    }

    long idleNanos(long now) {
        return now - offeredAt;
    }

    /** Counts a request that was admitted as it arrived. */
    void admit(Counter counter, int requestCost, long now) {
        offer(requestCost, now);
        if (arrivals != null) {
            arrivals.advance(now, 0);
            arrivals.add(Math.min(requestCost, Integer.MAX_VALUE - arrivals.used()), now);
            Refill bucket = counter.refill();
            if (bucket != null) {
                fullAt = bucket.fullAfter(fullAt, requestCost, now);
            }
        }
    }

    /** Counts usage that came with no request, and so says nothing of what the next one will cost. */
    void grow(Counter counter, int usage, long now) {
        int usual = cost;
        admit(counter, usage, now);
        cost = usual;
    }

    /** Counts a request that must wait, or is refused. */
    void turnUp(Counter counter, int requestCost, long now) {
        if (arrivals == null && counter.window().hasRate()) {
            Refill bucket = counter.refill();
            arrivals = counter.copyAsLog(now);
            fullAt = bucket != null ? now + bucket.aloneNanos(now) : 0;
        }
        turnedUpAt = now;
        admit(counter, requestCost, now);
    }

    /** Notes that a request has been admitted after a wait. */
    void admitLate(long now) {
        turnedUpAt = now;
    }

    /** Whether the arrivals differ from the usage. */
    boolean late() {
        return arrivals != null;
    }

    /** Describes the arrivals, unless the usage does. */
    List<Usage> arrivals(long latenessNanos, long now) {
        if (arrivals != null && now - turnedUpAt > arrivals.window().nanos() + latenessNanos) {
            arrivals = null;
        }
        if (arrivals == null) {
            return List.of();
        }
        arrivals.advance(now, 0);
        return Entries.summarize(arrivals, Math.max(arrivals.limit(), 2 * arrivals.used()), now);
    }

    private void offer(int requestCost, long now) {
        if (paused) {
            paused = false;
            offered = 0;
            sampledAt = now;
        }
        cost = Math.max(1, requestCost);
        offered = (int) Math.min(Integer.MAX_VALUE, (long) offered + requestCost);
        offeredAt = now;
        fresh = true;
    }

    /** Starts the estimate afresh, and returns true, if the client has paused; unless {@code briefly}, beyond chance. */
    boolean restartIfPaused(boolean briefly, long now) {
        long silence = now - offeredAt;
        if (silence < SHORTEST_PAUSE_NANOS || (!briefly && perNano * silence < (MISSED_REQUESTS - 1) * cost)) {
            return false;
        }
        amount = 0;
        spanNanos = 0;
        perNano = 0;
        offered = 0;
        sampledAt = now;
        return true;
    }

    /** Returns whether a request has come since this was last asked. */
    boolean offeredSinceAsked() {
        boolean offer = fresh;
        fresh = false;
        return offer;
    }

    /** Forgets a request that was refunded, since it needed no lasting room. */
    void withdraw(Counter counter, int requestCost, long stamp, long now) {
        if (!counter.window().hasRate()) {
            return;
        }
        if (arrivals != null) {
            arrivals.advance(now, 0);
            arrivals.refund(requestCost, stamp, now);
        }
        int unsampled = Math.min(offered, requestCost);
        offered -= unsampled;
        amount = Math.max(0, amount - (requestCost - unsampled));
    }

    /** Folds the requests since the last sample into the estimate. */
    void sample(long now, long windowNanos) {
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
    double expected(long nanos) {
        return paused ? 0 : (double) perNano * nanos;
    }

    /** Returns what the node would admit in a window if it could. Permits are held only for as long as they are needed. */
    double perWindow(Counter counter, long needed) {
        return counter.window().hasRate() ? expected(counter.window().nanos()) : needed;
    }

    /** Whether the client is over the limit on this node alone, and did not merely have its requests admitted late. */
    boolean spent(Counter counter, @Nullable Refill bucket, int uncounted, int cost, long latenessNanos, long now) {
        if (!counter.window().hasRate()) {
            return true;
        }
        if (bucket != null) {
            return bucket.tokensIn(arrivals == null ? bucket.aloneNanos(now) : fullAt - now) + uncounted
                    > counter.limit();
        }
        long arrived = (arrivals == null ? counter : arrivals)
                .usedAfter(counter.window().doubtNanos(now), now);
        return arrived + uncounted > counter.limit()
                || counter.nanosUntilAtMost(counter.limit() - cost, now) > latenessNanos;
    }

    /** Returns the share that would serve the next {@code nanos}, with {@code deviations} of margin for chance. */
    int shareFor(Counter counter, long nanos, double deviations, long now) {
        int used = counter.used();
        double share;
        if (!counter.window().hasRate()) {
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
