package dev.headgate.spring;

import dev.headgate.Headgate;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.springframework.beans.factory.BeanFactory;

/** Sends meters to the application's registry. It is loaded only if the application has Micrometer. */
final class MeterWiring {
    private MeterWiring() {}

    static void applyTo(Headgate.Builder builder, BeanFactory beans, boolean slice) {
        if (slice) {
            // A slice has no registry, and in the global one its meters would displace those of the next test.
            builder.metrics(new SimpleMeterRegistry());
        }
        beans.getBeanProvider(MeterRegistry.class).ifUnique(builder::metrics);
    }
}
