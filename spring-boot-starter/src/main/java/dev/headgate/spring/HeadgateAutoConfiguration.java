package dev.headgate.spring;

import dev.headgate.Headgate;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;

/** Gives the application a {@link Headgate} bean and enforces its rules, unless {@code headgate.enabled} is false. */
@AutoConfiguration
@ConditionalOnProperty(name = "headgate.enabled", matchIfMissing = true)
@Import({
    WebWiring.class,
    WebWiring.Mvc.class,
    SecurityWiring.class,
    SpringdocWiring.class,
    HealthWiring.Boot3.class,
    HealthWiring.Boot4.class,
    TestWiring.class
})
public final class HeadgateAutoConfiguration {
    HeadgateAutoConfiguration() {}

    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean
    Headgate headgate(
            ConfigurableEnvironment environment,
            ConfigurableListableBeanFactory beans,
            ObjectProvider<HeadgateCustomizer> customizers,
            ObjectProvider<TestRun> test) {
        Headgate.Builder builder = Headgate.builder();
        boolean slice = test.getIfAvailable() != null && TestRun.isSlice(environment);
        new ApplicationProperties(environment, slice).applyTo(builder, beans);
        test.ifAvailable(run -> builder.clock(run.clock()));
        if (ClassUtils.isPresent("io.micrometer.core.instrument.Meter", Headgate.class.getClassLoader())) {
            MeterWiring.applyTo(builder, beans, slice);
        }
        if (ClassUtils.isPresent("io.micrometer.observation.Observation", Headgate.class.getClassLoader())) {
            TraceWiring.applyTo(builder, beans);
        }
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static WebFluxGuard headgateWebFluxGuard() {
        return new WebFluxGuard();
    }

    @Bean
    StrayAnnotations headgateStrayAnnotations(
            ConfigurableListableBeanFactory beans, ObjectProvider<StrayAnnotations.Enforcer> enforcer) {
        return new StrayAnnotations(beans, enforcer);
    }
}
