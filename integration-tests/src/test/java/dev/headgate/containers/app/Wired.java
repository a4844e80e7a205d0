package dev.headgate.containers.app;

import dev.headgate.Deployment;
import dev.headgate.containers.rest.Wiring;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** Gives the suite's application its limiter, where there are servlets. */
public final class Wired implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        event.getServletContext().setAttribute(Deployment.ATTRIBUTE, Wiring.limiter());
    }
}
