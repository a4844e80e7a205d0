package dev.headgate.containers.app;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.containers.rig.Rig;
import dev.headgate.http.Reply;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;

/** Supplies the application's own limiter, on the tests' clock. */
public final class Setup implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        Headgate headgate = Headgate.builder()
                .clock(Rig.CLOCK)
                .dimension("noted", request -> Rig.note(request.query("key")))
                .cost("weight", request -> Long.parseLong(request.query("weight")))
                .fallback("stale", rejection -> Reply.of(200, "text/plain", "yesterday's news"))
                .build();
        event.getServletContext().setAttribute(Deployment.ATTRIBUTE, headgate);
    }
}
