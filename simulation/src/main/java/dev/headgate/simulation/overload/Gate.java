package dev.headgate.simulation.overload;

import org.jspecify.annotations.Nullable;

/** A limiter in front of a service. */
public interface Gate {
    /** Returns null to refuse the request. */
    @Nullable
    Permit enter();

    /** Hears once how its request has ended. */
    interface Permit {
        void end(boolean success);
    }
}
