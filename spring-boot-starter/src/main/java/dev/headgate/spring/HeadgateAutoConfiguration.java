package dev.headgate.spring;

import dev.headgate.Headgate;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;

/** Gives the application a {@link Headgate} bean and enforces its rules, unless {@code headgate.enabled} is false. */
@AutoConfiguration
@ConditionalOnProperty(name = "headgate.enabled", matchIfMissing = true)
@Import({WebWiring.class, WebWiring.Mvc.class, HealthWiring.Boot3.class, HealthWiring.Boot4.class})
public final class HeadgateAutoConfiguration {
    HeadgateAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    Headgate headgate(
            ConfigurableEnvironment environment,
            ObjectProvider<MeterRegistry> registry,
            ObjectProvider<HeadgateCustomizer> customizers) {
        Headgate.Builder builder = Headgate.builder();
        new ApplicationProperties(environment).applyTo(builder);
        registry.ifUnique(builder::metrics);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    StrayAnnotations headgateStrayAnnotations(
            ConfigurableListableBeanFactory beans, ObjectProvider<StrayAnnotations.Enforcer> enforcer) {
        return new StrayAnnotations(beans, enforcer);
    }
}
