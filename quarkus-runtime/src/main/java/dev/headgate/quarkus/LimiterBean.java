package dev.headgate.quarkus;

import dev.headgate.Headgate;
import io.quarkus.arc.DefaultBean;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/** Makes the limiter, unless the application has a bean of its own. */
@Singleton
public class LimiterBean {
    /** The builder is fired as an event, so that an application can add to it with no type of ours. */
    @Produces
    @Singleton
    @DefaultBean
    Headgate build(Config config, Event<Headgate.Builder> customizers) {
        Headgate.Builder builder = Headgate.builder();
        new ConfigProperties(config).applyTo(builder);
        customizers.fire(builder);
        return builder.build();
    }

    void close(@Disposes Headgate headgate) {
        headgate.close();
    }
}
