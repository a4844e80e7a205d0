package dev.headgate.spring;

import dev.headgate.Headgate;
import dev.headgate.internal.http.RequestLimiter;
import java.util.List;
import org.springdoc.core.customizers.GlobalOperationCustomizer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Shows what annotations can answer in springdoc's documents, those of groups included. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(name = {WebWiring.DISPATCHER, "org.springdoc.core.customizers.GlobalOperationCustomizer"})
class SpringdocWiring {
    @Bean
    GlobalOperationCustomizer headgateOperationCustomizer(Headgate headgate, Controllers controllers) {
        return (operation, handler) -> {
            // An earlier customizer hides an operation by returning null.
            if (operation != null && handler != null) {
                RequestLimiter.of(headgate.http())
                        .describe(List.of(controllers.endpoint(handler)), new SwaggerOperation(operation));
            }
            return operation;
        };
    }
}
