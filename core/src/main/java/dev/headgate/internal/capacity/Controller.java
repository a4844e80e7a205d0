package dev.headgate.internal.capacity;

import org.jspecify.annotations.Nullable;

/**
 * Says how many calls may be in flight. There is no limit until the {@link Onset} sees overload, since any limit that
 * is guessed beforehand refuses some healthy service's burst. From then on a {@link Search} holds the limit just above
 * what the service can work on at once, until nothing is refused any more. The {@link Breaker} overrules both.
 *
 * <p>Not thread-safe.
 */
public final class Controller {
    /** Below this, a latency says more about the clock and the scheduler than about the service. */
    private static final double SHORTEST_LATENCY = 0.001;

    private final Usual usual = new Usual();
    private final Breaker breaker = new Breaker(usual);
    private Onset onset = new Onset(usual);
    private @Nullable Search search;

    /** Returns how many calls may be in flight; infinite if there is no sign of trouble. */
    public double limit(double inFlight, double now) {
        if (breaker.isClosed(now)) {
            return breaker.wantsProbe(now) ? inFlight + 1 : 0;
        }
        return search == null ? Double.POSITIVE_INFINITY : search.limit(inFlight, now);
    }

    /** Notes a call that joins so many others. */
    public void admitted(double inFlight, double now) {
        breaker.admitted(now);
        if (search == null) {
            search = onset.admitted(inFlight, now);
        } else {
            search.admitted(inFlight, now);
        }
    }

    public void refused(double now) {
        if (search != null && !breaker.isClosed(now)) {
            search.refused();
        }
    }

    /** Notes that a permit has come back, also from a call that was never made or whose end nobody saw. */
    public void released() {
        breaker.released();
    }

    /** Notes the end of a call, which is still among those in flight. */
    public void ended(double latency, boolean failed, double inFlight, double now) {
        breaker.ended(latency, failed, now);
        if (failed && latency <= usual.latency) {
            return; // it has not done the work, so it would make the service look fast
        }
        double took = Math.max(SHORTEST_LATENCY, latency);
        if (search == null) {
            search = onset.ended(took, inFlight, now);
        } else if (!search.ended(took, inFlight, now)) {
            search = null;
            onset = new Onset(usual);
        }
    }
}
