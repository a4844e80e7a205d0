package dev.headgate.servlet;

import dev.headgate.internal.http.Beans;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessBean;

/** Stops start-up at a {@code @RateLimit} on a CDI bean where nothing would enforce it. CDI discovers it. */
public class ServletBeans implements Extension {
    private final Beans beans = new Beans();

    void note(@Observes ProcessBean<?> event) {
        beans.add(event.getBean().getBeanClass());
        event.getBean().getTypes().forEach(beans::add);
    }

    void check(@Observes AfterDeploymentValidation event) {
        beans.check();
    }
}
