package dev.headgate.containers.app;

import dev.headgate.Deployment;
import dev.headgate.containers.rig.Rig;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** Gives the application the limiter that the test built for its context path. */
public final class Supplied implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        var context = event.getServletContext();
        context.setAttribute(Deployment.ATTRIBUTE, Rig.LIMITERS.remove(context.getContextPath()));
    }
}
