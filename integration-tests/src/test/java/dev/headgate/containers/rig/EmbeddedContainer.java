package dev.headgate.containers.rig;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.shrinkwrap.api.Archive;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;

/** Arquillian's container: the server that the system property {@code container} names. */
public final class EmbeddedContainer implements DeployableContainer<EmbeddedContainer.Configuration> {
    public static final class Registration implements LoadableExtension {
        @Override
        public void register(ExtensionBuilder builder) {
            builder.service(DeployableContainer.class, EmbeddedContainer.class);
        }
    }

    public static final class Configuration implements ContainerConfiguration {
        @Override
        public void validate() {}
    }

    private static volatile EmbeddedContainer running;

    private final Server server = switch (System.getProperty("container", "jetty")) {
        case "jetty" -> new JettyServer();
        case "wildfly" -> new WildFlyServer();
        case "payara" -> new PayaraServer();
        case "liberty" -> new LibertyServer();
        case "quarkus-rest", "quarkus-resteasy", "helidon", "dropwizard" -> new ProjectServer();
        default -> new TomcatServer();
    };
    private File directory;
    private int port;

    /** For tests that deploy by hand. */
    public static EmbeddedContainer running() {
        return running;
    }

    public int port() {
        return port;
    }

    @Override
    public Class<Configuration> getConfigurationClass() {
        return Configuration.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Local");
    }

    @Override
    public void start() {
        directory = call(() -> Files.createTempDirectory(Path.of("target").toAbsolutePath(), "container")
                .toFile());
        port = call(() -> server.start(directory));
        running = this;
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) {
        File war = new File(directory, archive.getName());
        archive.as(ZipExporter.class).exportTo(war, true);
        return call(() -> {
            server.deploy(contextPath(archive), war);
            return new ProtocolMetaData();
        });
    }

    @Override
    public void undeploy(Archive<?> archive) {
        call(() -> {
            server.undeploy(contextPath(archive));
            return null;
        });
    }

    @Override
    public void stop() {
        call(() -> {
            server.stop();

            return null;
        });
    }

    private static String contextPath(Archive<?> archive) {
        return "/" + archive.getName().replace(".war", "");
    }

    private static <T> T call(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
