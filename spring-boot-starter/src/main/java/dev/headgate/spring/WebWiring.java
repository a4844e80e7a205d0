package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import java.util.Map;
import java.util.Objects;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;
import org.springframework.web.servlet.handler.MappedInterceptor;

/**
 * A request's way: the first filter begins its visit and sees it end, {@link AddressFilter} decides the rules by
 * address or body, Spring Security authenticates, and {@link ControllerInterceptor} decides the rest. For any servlet other than
 * Spring's, the last filter does.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
class WebWiring {
    /** That of Boot's {@code RequestContextFilter}. */
    private static final int REQUEST_CONTEXT_ORDER = -105;

    static final String DISPATCHER = "org.springframework.web.servlet.DispatcherServlet";

    @Bean
    FilterRegistrationBean<Filter> headgateFirstFilter(Headgate headgate, Environment environment) {
        boolean mvc = ClassUtils.isPresent(DISPATCHER, WebWiring.class.getClassLoader());
        int order = securityOrder(environment) - 2;
        // It may wrap the request to keep its body, and the request that Spring binds to the thread must be that one.
        return limiting(headgate, mvc ? "none" : "ip", mvc ? Math.min(order, REQUEST_CONTEXT_ORDER - 1) : order);
    }

    @Bean
    FilterRegistrationBean<Filter> headgateLastFilter(Headgate headgate) {
        return limiting(headgate, "auto", Ordered.LOWEST_PRECEDENCE);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = DISPATCHER)
    static class Mvc {
        @Bean
        Controllers headgateControllers(Headgate headgate, ConfigurableListableBeanFactory beans) {
            String mocked = "A mock of Headgate cannot limit requests. Remove it, or set headgate.enabled=false";
            return new Controllers(Objects.requireNonNull(headgate.http(), mocked), beans);
        }

        @Bean
        FilterRegistrationBean<Filter> headgateAddressFilter(
                Controllers controllers, ConfigurableListableBeanFactory beans, Environment environment) {
            return registration(new AddressFilter(controllers, beans), securityOrder(environment) - 1);
        }

        /** Every handler mapping picks up such a bean, however the application configures Spring MVC. */
        @Bean
        MappedInterceptor headgateInterceptor(Headgate headgate, Controllers controllers) {
            return new MappedInterceptor(null, new ControllerInterceptor(headgate.http(), controllers));
        }
    }

    private static int securityOrder(Environment environment) {
        int order = environment.getProperty("spring.security.filter.order", Integer.class, -100);
        return Math.max(order, Ordered.HIGHEST_PRECEDENCE + 2);
    }

    private static FilterRegistrationBean<Filter> limiting(Headgate headgate, String decide, int order) {
        FilterRegistrationBean<Filter> registration = registration(new RateLimitFilter(headgate), order);
        // A wait without a thread would resume past the application's filters.
        registration.setInitParameters(Map.of("decide", decide, "queue", "blocking"));
        return registration;
    }

    private static FilterRegistrationBean<Filter> registration(Filter filter, int order) {
        var registration = new FilterRegistrationBean<>(filter);
        registration.setOrder(order);
        return registration;
    }
}
