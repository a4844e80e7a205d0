package dev.headgate.containers.rig;

import dev.headgate.testbed.Ports;
import java.io.File;
import java.nio.file.Files;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.startup.Tomcat;

final class TomcatServer implements Server {
    private final Tomcat tomcat = new Tomcat();

    @Override
    public int start(File directory) throws Exception {
        Files.createDirectories(directory.toPath().resolve("webapps"));
        System.setProperty("tomcat.util.scan.StandardJarScanFilter.jarsToSkip", "*");
        tomcat.setBaseDir(directory.getPath());
        tomcat.setPort(0);
        tomcat.setAddDefaultWebXmlToWebapp(false);
        tomcat.getConnector().setProperty("address", Ports.LOOPBACK);
        tomcat.getConnector().setProperty("maxHttpHeaderSize", "32768");
        // When Jersey sends an event to a client that has hung up, Tomcat may drop the next request of that processor,
        // with or without Headgate.
        tomcat.getConnector().setProperty("processorCache", "0");
        ((StandardHost) tomcat.getHost()).setFailCtxIfServletStartFails(true);
        tomcat.start();
        return tomcat.getConnector().getLocalPort();
    }

    @Override
    public void deploy(String contextPath, File war) throws LifecycleException {
        StandardContext context = (StandardContext) tomcat.addWebapp(contextPath, war.getPath());
        if (!context.getState().isAvailable()) {
            throw new LifecycleException(contextPath + " did not start");
        }
    }

    @Override
    public void undeploy(String contextPath) {
        tomcat.getHost().removeChild(tomcat.getHost().findChild(contextPath));
    }

    @Override
    public void stop() throws LifecycleException {
        tomcat.stop();
        tomcat.destroy();
    }
}
