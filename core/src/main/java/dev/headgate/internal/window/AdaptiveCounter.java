package dev.headgate.internal.window;

import java.util.concurrent.TimeUnit;

/** The permits of one key of an adaptive rule, and the controller that they feed. All methods need the lock. */
public final class AdaptiveCounter extends LogCounter {
    /** How long what the controller has learned outlasts the key's last request. */
    private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(10);

    private final Controller controller = new Controller();
    private long usedAt = -MEMORY_NANOS;

    AdaptiveCounter(Window window, Object key, int serial) {
        super(window, key, serial);
    }

    /** Lowers {@link #limit} from the rule's upper bound, which was just applied, to what holds now for this cost. */
    public void adapt(int cost, long now) {
        advance(now, 0);
        int found = controller.limit(used, now);
        // The last request in may pass the limit, or one that costs more than all of it would never be served.
        long room = used < found ? Math.max(found, (long) used + cost) : found;
        limit((int) Math.min(limit(), room));
    }

    @Override
    public void add(int cost, long now) {
        controller.admitted(cost, used, now);
        usedAt = now;
        super.add(cost, now);
    }

    /** Notes that a request found no room. */
    public void refused() {
        controller.refused();
    }

    /** Learns from a call that was admitted at {@code stamp}, before its permit is given back. */
    public void ended(int cost, long stamp, long now, boolean failed) {
        controller.ended(cost, Math.max(0, now - stamp), failed, used, now);
    }

    @Override
    boolean idle(long now) {
        return super.idle(now) && now - usedAt >= MEMORY_NANOS;
    }
}
