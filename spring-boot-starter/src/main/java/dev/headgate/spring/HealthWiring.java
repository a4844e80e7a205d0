package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.internal.syntax.Words;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * The Actuator's view of the node, for both packages that Boot has kept its health API in. The status is always UP: a
 * node without Redis still serves, and DOWN would take the whole fleet out of its load balancer at once.
 */
final class HealthWiring {
    private static final String SWITCH = "management.health.headgate.enabled";

    private HealthWiring() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnProperty(name = SWITCH, matchIfMissing = true)
    static class Boot3 {
        @Bean
        org.springframework.boot.actuate.health.HealthIndicator headgateHealthIndicator(Headgate headgate) {
            return () -> org.springframework.boot.actuate.health.Health.up()
                    .withDetails(details(headgate))
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnProperty(name = SWITCH, matchIfMissing = true)
    static class Boot4 {
        @Bean
        HealthIndicator headgateHealthIndicator(Headgate headgate) {
            return () -> Health.up().withDetails(details(headgate)).build();
        }
    }

    static Map<String, Object> details(Headgate headgate) {
        var health = headgate.health();
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", Words.of(health.state()));
        details.put("nodes", health.nodes());
        details.put("far", health.far());
        details.put("roundTripMillis", health.roundTrip().toNanos() / 1e6);
        details.put("unreportedKeys", health.unreportedKeys());
        details.put("failedCalls", health.failedCalls());
        details.put("problems", health.problems());
        return details;
    }
}
