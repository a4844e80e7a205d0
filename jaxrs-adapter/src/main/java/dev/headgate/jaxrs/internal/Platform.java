package dev.headgate.jaxrs.internal;

import dev.headgate.Headgate;
import dev.headgate.http.Visit;
import org.jspecify.annotations.Nullable;

/** A framework's own wiring of the limiter, found as a service. Where there is one, the feature does nothing. */
public interface Platform {
    Headgate headgate();

    /** The visit of the request whose resource method is running. */
    @Nullable
    Visit visit();
}
