package dev.headgate.example;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.AdminServlet;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.resource.ResourceFactory;

/** Runs the application of webapp/WEB-INF/web.xml on an embedded Jetty. */
final class Shop {
    static final String ADMIN = "/headgate/";

    private static final String HOST = "127.0.0.1";
    private static final int HEADER_BYTES = 32 * 1024;
    private static final int BACKLOG = 1024;

    private final Server server = new Server();
    private final ServerConnector connector;

    private Shop(int port) {
        HttpConfiguration http = new HttpConfiguration();
        http.setRequestHeaderSize(HEADER_BYTES);
        http.setSendServerVersion(false);
        connector = new ServerConnector(server, new HttpConnectionFactory(http));
        connector.setHost(HOST);
        connector.setPort(port);
        connector.setAcceptQueueSize(BACKLOG);
        server.addConnector(connector);
        server.setStopAtShutdown(true);
    }

    static Shop start(int port, Headgate.Builder limiter, Access admins) throws Exception {
        Shop shop = new Shop(port);
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Headgate headgate = limiter.rule(Payments.RULE)
                .fallback("bestsellers", rejection -> Products.BESTSELLERS)
                .metrics(metrics)
                .build();

        WebAppContext application = new WebAppContext();
        application.setBaseResource(ResourceFactory.of(shop.server).newClassLoaderResource("webapp/"));
        application.setDefaultsDescriptor(null);
        application.setThrowUnavailableOnStartupException(true);
        // The filter and the JAX-RS feature both take the limiter from here, and close it when the shop stops.
        application.setAttribute(Deployment.ATTRIBUTE, headgate);
        application.setAttribute(StatusServlet.METRICS, metrics);
        application.addServlet(new AdminServlet(headgate, admins), ADMIN + "*");
        shop.server.setHandler(application);
        try {
            shop.server.start();
        } catch (Exception e) {
            headgate.close();
            throw e;
        }
        return shop;
    }

    String address() {
        return "http://" + HOST + ":" + connector.getLocalPort();
    }

    void awaitStop() throws InterruptedException {
        server.join();
    }

    void stop() throws Exception {
        server.stop();
    }
}
