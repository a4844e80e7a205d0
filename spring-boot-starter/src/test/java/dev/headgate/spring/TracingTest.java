package dev.headgate.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.decision.LimitEvent;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class TracingTest {
    @Test
    void theApplicationsObservationsAreMarkedAndItsListenerHears() {
        List<Object> seen = new CopyOnWriteArrayList<>();
        var registry = ObservationRegistry.create();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }

            @Override
            public void onEvent(Observation.Event event, Observation.Context context) {
                seen.add(context.getName() + ": " + event.getName());
            }
        });
        try (var context = new AnnotationConfigApplicationContext()) {
            context.registerBean(ObservationRegistry.class, () -> registry);
            context.registerBean(
                    HeadgateCustomizer.class,
                    () -> builder -> builder.configText("rules: [{name: none, limit: 0, per: 1m}]")
                            .listener(event -> seen.add(event.getClass())));
            context.register(HeadgateAutoConfiguration.class);
            context.refresh();

            Observation.createNotStarted("job", registry)
                    .observe(() -> context.getBean(Headgate.class).tryAcquire("none"));
        }

        assertThat(seen).containsExactly("job: headgate.rejected", LimitEvent.Rejected.class);
    }
}
