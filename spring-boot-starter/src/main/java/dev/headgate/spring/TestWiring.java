package dev.headgate.spring;

import dev.headgate.Headgate;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What only a test's context gets. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBean(TestRun.class)
class TestWiring {
    @Bean
    HeadgateTester headgateTester(Headgate headgate, TestRun run) {
        return new HeadgateTester(headgate, run.clock());
    }

    @Bean
    @ConditionalOnBean(Controllers.class)
    @ConditionalOnClass(name = "org.springframework.security.web.DefaultSecurityFilterChain")
    static BeanPostProcessor headgateMockSecurity(BeanFactory beans) {
        return new MockSecurity(beans);
    }
}
