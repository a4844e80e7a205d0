package dev.headgate.spring;

import dev.headgate.Headgate;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.BeanFactory;

/** Has rejections mark the application's observations. It is loaded only if the application has Micrometer Observation. */
final class TraceWiring {
    private TraceWiring() {}

    static void applyTo(Headgate.Builder builder, BeanFactory beans) {
        beans.getBeanProvider(ObservationRegistry.class).ifUnique(builder::observations);
    }
}
