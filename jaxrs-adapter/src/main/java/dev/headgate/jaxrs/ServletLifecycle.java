package dev.headgate.jaxrs;

import dev.headgate.internal.Installation;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hears from the Servlet container what JAX-RS does not tell: that a request is over, however it ended, and that the
 * application is undeployed. The container discovers it.
 */
public final class ServletLifecycle
        implements ServletContainerInitializer, ServletContextListener, ServletRequestListener {
    static final String INSTALLED = "dev.headgate.jaxrs.ServletLifecycle";
    static final String PEER = INSTALLED + ".peer";

    private @Nullable Boolean unfiltered;

    @Override
    public void onStartup(@Nullable Set<Class<?>> types, ServletContext context) {
        context.addListener(this);
        Redispatch.install(context);
        context.setAttribute(INSTALLED, true);
    }

    /**
     * Notes the peer, which costs a microsecond to ask of Jersey's proxy for the request. Not if there are filters,
     * since one may wrap the request to give another address.
     */
    @Override
    public void requestInitialized(ServletRequestEvent event) {
        if (unfiltered == null) {
            unfiltered =
                    ServletHost.filters(event.getServletContext()).findAny().isEmpty();
        }
        if (unfiltered) {
            ServletRequest request = event.getServletRequest();
            request.setAttribute(PEER, request.getRemoteAddr());
        }
    }

    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        ServletRequest request = event.getServletRequest();
        if (request.getAttribute(Ending.PROPERTY) instanceof Ending ending) {
            // Jetty calls this after each dispatch. Tomcat does only at the very end, where it may still say "started".
            if (request.isAsyncStarted()
                    && !event.getServletContext().getServerInfo().contains("Tomcat")) {
                request.getAsyncContext().addListener(new AsyncEnd(ending));
            } else {
                ending.end();
            }
        }
    }

    @Override
    public void contextDestroyed(ServletContextEvent event) {
        Installation.close(event.getServletContext()::getAttribute);
    }
}
