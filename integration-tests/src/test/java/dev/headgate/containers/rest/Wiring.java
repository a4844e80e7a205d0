package dev.headgate.containers.rest;

import dev.headgate.Headgate;
import dev.headgate.containers.rig.Rig;
import dev.headgate.http.Reply;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;

/** The code that the application's rules refer to. Each runtime hands it to the limiter in its own way. */
public final class Wiring {
    public static final MeterRegistry METERS = new SimpleMeterRegistry();

    private Wiring() {}

    /** Finds its file in the usual places. */
    public static Headgate limiter() {
        return register(Headgate.builder()).metrics(METERS).build();
    }

    public static Headgate.Builder register(Headgate.Builder builder) {
        return builder.dimension("noted", request -> Rig.note(request.query("key")))
                .fallback("stale", rejection -> Reply.of(200, "text/plain", "yesterday's news"));
    }
}
