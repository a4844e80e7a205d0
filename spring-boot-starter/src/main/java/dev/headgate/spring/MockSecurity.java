package dev.headgate.spring;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.mock.web.MockFilterConfig;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.web.filter.CompositeFilter;

/**
 * In tests, runs the filters that belong ahead of Spring Security from the head of its chains. A MockMvc that is built by
 * hand has no other filter, and a login that Security answers would never meet its limit.
 */
final class MockSecurity implements BeanPostProcessor {
    private final BeanFactory beans;
    private @Nullable Filter ahead;

    MockSecurity(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof DefaultSecurityFilterChain chain) {
            chain.getFilters().add(0, this::limit);
        }
        return bean;
    }

    private void limit(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request instanceof HttpServletRequest http && MockRequests.isUnseen(http)) {
            ahead(request.getServletContext()).doFilter(request, response, chain);
        } else {
            chain.doFilter(request, response);
        }
    }

    private synchronized Filter ahead(ServletContext context) throws ServletException {
        if (ahead == null) {
            List<Filter> filters = new ArrayList<>();
            for (String name : List.of("headgateFirstFilter", "headgateAddressFilter")) {
                FilterRegistrationBean<?> registration = beans.getBean(name, FilterRegistrationBean.class);
                var config = new MockFilterConfig(context, name);
                registration.getInitParameters().forEach(config::addInitParameter);
                registration.getFilter().init(config);
                filters.add(registration.getFilter());
            }
            var both = new CompositeFilter();
            both.setFilters(filters);
            ahead = both;
        }
        return ahead;
    }
}
