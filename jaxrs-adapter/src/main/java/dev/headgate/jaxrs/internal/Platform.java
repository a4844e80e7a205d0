package dev.headgate.jaxrs.internal;

import dev.headgate.Headgate;

/** A framework's own wiring of the limiter, found as a service. Where there is one, the feature does nothing. */
public interface Platform {
    Headgate headgate();
}
