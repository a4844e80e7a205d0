package dev.headgate.quarkus;

import dev.headgate.Headgate;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;

/** Sends the meters to the application's registry. It is a bean only where there is Micrometer. */
@Singleton
public class MeterBean {
    void customize(@Observes @Priority(0) Headgate.Builder builder, Instance<MeterRegistry> registry) {
        if (registry.isResolvable()) {
            builder.metrics(registry.get());
        }
    }
}
