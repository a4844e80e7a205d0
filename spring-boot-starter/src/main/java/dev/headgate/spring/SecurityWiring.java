package dev.headgate.spring;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What only an application with Spring Security gets. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(name = "org.springframework.security.web.DefaultSecurityFilterChain")
class SecurityWiring {
    @Bean
    static BeanPostProcessor headgateSecurityChains() {
        return new SecurityChains();
    }

    @Bean
    LoginEvents headgateLoginEvents() {
        return new LoginEvents();
    }
}
