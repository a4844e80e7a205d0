package dev.headgate.containers.rig;

import dev.headgate.testbed.Ports;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jetty.ee10.webapp.WebAppContext;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

final class JettyServer implements Server {
    private final org.eclipse.jetty.server.Server jetty = new org.eclipse.jetty.server.Server();
    private final ContextHandlerCollection contexts = new ContextHandlerCollection();
    private final Map<String, WebAppContext> deployed = new HashMap<>();

    @Override
    public int start(File directory) throws Exception {
        HttpConfiguration http = new HttpConfiguration();
        http.setRequestHeaderSize(32_768);
        ServerConnector connector = new ServerConnector(jetty, new HttpConnectionFactory(http));
        connector.setHost(Ports.LOOPBACK);
        jetty.addConnector(connector);
        jetty.setHandler(contexts);
        jetty.start();
        return connector.getLocalPort();
    }

    @Override
    public void deploy(String contextPath, File war) throws Exception {
        WebAppContext context = new WebAppContext(war.getPath(), contextPath);
        context.setThrowUnavailableOnStartupException(true);
        deployed.put(contextPath, context);
        contexts.addHandler(context);
        context.start();
    }

    @Override
    public void undeploy(String contextPath) throws Exception {
        WebAppContext context = deployed.remove(contextPath);
        context.stop();
        contexts.removeHandler(context);
        context.destroy();
    }

    @Override
    public void stop() throws Exception {
        jetty.stop();
    }
}
