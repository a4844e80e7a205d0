package dev.headgate.benchmarks.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import dev.headgate.benchmarks.decisions.Instance;
import dev.headgate.benchmarks.decisions.Rate;
import dev.headgate.jaxrs.ServletLifecycle;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.ee10.servlets.DoSFilter;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;

/** Web applications that give the same small answer at {@code /orders}, behind one limiter or another. */
public final class Site implements AutoCloseable {
    static final String USER = "X-User";
    static final String TENANT = "X-Tenant";
    static final String FORWARDED = "X-Forwarded-For";

    private static final String JSON = "application/json";
    private static final byte[] BODY = "{\"orders\":[]}".getBytes(UTF_8);

    private final List<Instance> nodes = new ArrayList<>();

    /** The resource. Without the feature, its annotations do nothing. */
    @Path("/orders")
    @RateLimit(name = "site")
    @RateLimit(name = By.TENANT)
    public static final class Orders {
        @GET
        @Produces(JSON)
        @RateLimit(name = By.ENDPOINT)
        @RateLimit(name = By.USER)
        @RateLimit(name = By.IP)
        public byte[] list() {
            return BODY;
        }
    }

    private static final class OrdersServlet extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.setContentType(JSON);
            response.setContentLength(BODY.length);
            response.getOutputStream().write(BODY);
        }
    }

    static ServletContextHandler servlet(Filter... filters) {
        var context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new OrdersServlet()), "/orders");
        for (Filter filter : filters) {
            context.addFilter(new FilterHolder(filter), "/*", EnumSet.of(DispatcherType.REQUEST));
        }
        return context;
    }

    ServletContextHandler headgateFilter(boolean joined, Rate perUser) {
        return servlet(new RateLimitFilter(headgate(joined, perUser, "/orders")));
    }

    /** It has one rule, by the connection's address, and no quota headers. */
    @SuppressWarnings({"deprecation", "removal"})
    static ServletContextHandler dosFilter(int perSecond) {
        ServletContextHandler context = servlet();
        context.addFilter(DoSFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST))
                .setInitParameters(Map.of("maxRequestsPerSec", Integer.toString(perSecond), "delayMs", "-1"));
        return context;
    }

    /** Jersey discovers no features here. */
    static ServletContextHandler jaxRs(Object... providers) {
        return jersey(new ResourceConfig(Orders.class)
                .registerInstances(providers)
                .property("jakarta.ws.rs.loadServices", false));
    }

    ServletContextHandler headgateFeature(boolean joined, Rate perUser) {
        ServletContextHandler context =
                jersey(new ResourceConfig(Orders.class).property(Deployment.ATTRIBUTE, headgate(joined, perUser)));
        context.addServletContainerInitializer(new ServletLifecycle());
        return context;
    }

    private static ServletContextHandler jersey(ResourceConfig application) {
        var context = new ServletContextHandler();
        var servlet = new ServletHolder(new ServletContainer(application));
        servlet.setInitOrder(1);
        context.addServlet(servlet, "/*");
        return context;
    }

    private Headgate headgate(boolean joined, Rate perUser, String... paths) {
        Headgate.Builder builder = Headgate.builder()
                .trustedProxies("127.0.0.1")
                .dimension(By.USER, By.HEADER + USER)
                .dimension(By.TENANT, By.HEADER + TENANT);
        for (RuleBuilder rule : List.of(
                Rate.AMPLE.rule("site"),
                Rate.AMPLE.rule(By.ENDPOINT, By.ENDPOINT),
                Rate.AMPLE.rule(By.TENANT, By.TENANT),
                perUser.rule(By.USER, By.USER),
                Rate.AMPLE.rule(By.IP, By.IP))) {
            builder.rule((paths.length == 0 ? rule : rule.paths(paths)).build());
        }
        var node = new Instance(joined, builder);
        nodes.add(node);
        return node.headgate();
    }

    @Override
    public void close() {
        nodes.forEach(Instance::close);
    }
}
