package dev.headgate.containers.ee;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.http.Reply;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.annotation.WebListener;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** An application that tells, in the header X-Found, which of the container's contexts it finds on its thread. */
public final class Till {
    private static final ThreadLocal<String> TRACE = new ThreadLocal<>();

    private Till() {}

    @SuppressWarnings("BanJNDI") // a constant name of the container's own
    static String found() {
        try {
            return "basket=%s module=%s caller=%s loader=%s trace=%s"
                    .formatted(
                            bean(Basket.class).owner(),
                            InitialContext.<String>doLookup("java:module/ModuleName"),
                            bean(Cashier.class).caller(),
                            Class.forName(
                                            Till.class.getName(),
                                            false,
                                            Thread.currentThread().getContextClassLoader())
                                    .getSimpleName(),
                            TRACE.get());
        } catch (NamingException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private static <T> T bean(Class<T> type) {
        return CDI.current().select(type).get();
    }

    @RequestScoped
    public static class Basket {
        private String owner;

        public String owner() {
            return owner;
        }

        public void giveTo(String name) {
            owner = name;
        }
    }

    /** The user is whoever X-Login says. It fills the basket before any wait, so a fresh one would be empty. */
    @ApplicationScoped
    public static class Door implements HttpAuthenticationMechanism {
        @Override
        public AuthenticationStatus validateRequest(
                HttpServletRequest request, HttpServletResponse response, HttpMessageContext message) {
            String user = request.getHeader("X-Login");
            if (request.getDispatcherType() == DispatcherType.REQUEST) {
                bean(Basket.class).giveTo(user);
            }
            return message.notifyContainerAboutLogin(user, Set.of("customer"));
        }
    }

    /** Its own code needs the contexts too. */
    @WebListener
    public static class Opening implements ServletContextListener {
        @Override
        public void contextInitialized(ServletContextEvent event) {
            Headgate limiter = Headgate.builder()
                    .dimension("basket", request -> bean(Basket.class).owner())
                    .fallback(
                            "sorry",
                            rejection -> Reply.of(202, "text/plain", "").withHeader("X-Found", found()))
                    .build();
            event.getServletContext().setAttribute(Deployment.ATTRIBUTE, limiter);
        }
    }

    /** Keeps something on the thread, as filters for security and logging do. */
    public static class Tracing implements Filter {
        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            TRACE.set("kept");
            try {
                chain.doFilter(request, response);
            } finally {
                TRACE.remove();
            }
        }
    }

    @Path("{page}")
    @RequestScoped
    public static class AsResource {
        @GET
        public Response serve(@Context HttpServletRequest request) {
            return Response.noContent()
                    .header("X-Found", found())
                    .header("X-Dispatch", request.getDispatcherType())
                    .build();
        }

        @POST
        @Path("form")
        public Response read(@Context HttpServletRequest request, @FormParam("status") int status) {
            throw new WebApplicationException(
                    Response.fromResponse(serve(request)).status(status).build());
        }

        @GET
        @Path("later")
        public void serveLater(@Context HttpServletRequest request, @Suspended AsyncResponse response) {
            Response answer = serve(request);
            var _ = CompletableFuture.runAsync(() -> response.resume(answer));
        }
    }

    @WebServlet(urlPatterns = "/page/*", asyncSupported = true)
    public static class AsServlet extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            response.setHeader("X-Found", found());
            response.setHeader("X-Dispatch", request.getDispatcherType().name());
            response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        }
    }
}
