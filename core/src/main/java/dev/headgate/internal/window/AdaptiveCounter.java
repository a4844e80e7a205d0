package dev.headgate.internal.window;

import dev.headgate.internal.capacity.Controller;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The permits of one key of an adaptive rule, and the controller that they feed. That counts in calls of the usual
 * cost. All methods need the lock.
 */
public final class AdaptiveCounter extends LogCounter {
    /** How long what the controller has learned outlasts the key's last request. */
    private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final double COST_WEIGHT = 1.0 / 256;

    /** A key gets its controller only after so many calls, so that a flood of keys takes little memory. */
    private static final int UNWATCHED_CALLS = 4;

    private @Nullable Controller controller;
    private double usualCost = 1;
    private double callsPerCost = 1;
    private long costs;
    private long latest = -MEMORY_NANOS;

    AdaptiveCounter(Window window, Object key, int serial) {
        super(window, key, serial);
    }

    /** Lowers {@link #limit} from the rule's upper bound, which was just applied, to what holds now for this cost. */
    public void adapt(int cost, long now) {
        advance(now, 0);
        int found = found(now);
        // The last request in may pass the limit, or one that costs more than all of it would never be served.
        long room = used < found ? Math.max(found, (long) used + cost) : found;
        limit((int) Math.min(limit(), room));
    }

    /** Returns the controller's limit; the largest {@code int} while it sees no need for one. */
    public int found(long now) {
        if (controller == null) {
            return Integer.MAX_VALUE;
        }
        return (int) (controller.limit(used * callsPerCost, Math.max(latest, now) * 1e-9) * usualCost + 0.5);
    }

    @Override
    public void add(int cost, long now) {
        if (cost > 0) {
            costs++;
            if (cost != usualCost) {
                usualCost += (cost - usualCost) * Math.max(COST_WEIGHT, 1.0 / costs);
                callsPerCost = 1 / usualCost;
            }
            if (costs > UNWATCHED_CALLS) {
                controller = controller == null ? new Controller() : controller;
                controller.admitted(used * callsPerCost, seconds(now));
            }
        }
        super.add(cost, now);
    }

    /** Notes that a request found no room. */
    public void refused(long now) {
        if (controller != null) {
            controller.refused(seconds(now));
        }
    }

    /** Learns from a call that was admitted at {@code stamp}, before its permit is given back. */
    public void ended(int cost, long stamp, long now, boolean failed) {
        if (cost > 0 && controller != null) {
            controller.ended((now - stamp) * 1e-9, failed, Math.max(1, used * callsPerCost), seconds(now));
        }
    }

    @Override
    public void refund(int cost, long stamp, long now) {
        if (controller != null) {
            controller.released();
        }
        super.refund(cost, stamp, now);
    }

    /** Threads read the clock before they have the lock, so their times can come out of order. */
    private double seconds(long now) {
        latest = Math.max(latest, now);
        return latest * 1e-9;
    }

    @Override
    boolean idle(long now) {
        return super.idle(now) && now - latest >= MEMORY_NANOS;
    }
}
