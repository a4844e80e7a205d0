package dev.headgate.containers.rig;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** WildFly with its standard configuration and OpenAPI, driven through the marker files of its deployment scanner. */
final class WildFlyServer extends ServerProcess {
    private Path deployments;

    @Override
    public int start(File directory) throws Exception {
        deployments = Files.createDirectory(directory.toPath().resolve("deployments"));
        Path configuration = Files.createDirectory(directory.toPath().resolve("configuration"));
        try (Stream<Path> files = Files.list(HOME.resolve("standalone/configuration"))) {
            for (Path file : files.toList()) {
                Files.copy(file, configuration.resolve(file.getFileName()));
            }
        }
        Path settings = configuration.resolve("standalone.xml");
        Files.writeString(
                settings,
                Files.readString(settings)
                        .replace("scan-interval=\"5000\"", "scan-interval=\"100\" auto-deploy-zipped=\"false\"")
                        .replace(
                                "</extensions>",
                                "<extension module=\"org.wildfly.extension.microprofile.openapi-smallrye\"/></extensions>")
                        .replace(
                                "</profile>",
                                "<subsystem xmlns=\"urn:wildfly:microprofile-openapi-smallrye:1.0\"/></profile>")
                        // Lets an application authenticate users that the server does not know.
                        .replaceFirst(
                                "(?s)(domain:undertow.*?<application-security-domain )",
                                "$1integrated-jaspi=\"false\" "));
        launch(
                directory,
                "-Dlogging.configuration="
                        + configuration.resolve("logging.properties").toUri(),
                "-Dorg.jboss.boot.log.file=" + new File(directory, "server.log"),
                "-jar",
                HOME.resolve("jboss-modules.jar").toString(),
                "-mp",
                HOME.resolve("modules").toString(),
                "org.jboss.as.standalone",
                "-Djboss.home.dir=" + HOME,
                "-Djboss.server.base.dir=" + directory,
                "-Djboss.http.port=" + port,
                "-Djboss.https.port=0",
                "-Djboss.management.http.port=0");
        await(() -> hasLogged("WFLYSRV0025"));
        return port;
    }

    @Override
    public void deploy(String contextPath, File war) throws Exception {
        markLog();
        Files.copy(war.toPath(), file(contextPath, ""));
        Files.createFile(file(contextPath, ".dodeploy"));
        await(() -> Files.exists(file(contextPath, ".deployed")) || Files.exists(file(contextPath, ".failed")));
        if (Files.exists(file(contextPath, ".failed"))) {
            throw new IllegalStateException(log());
        }
    }

    @Override
    public void undeploy(String contextPath) throws Exception {
        if (Files.deleteIfExists(file(contextPath, ".deployed"))) {
            await(() -> Files.exists(file(contextPath, ".undeployed")));
        }
    }

    private Path file(String contextPath, String marker) {
        return deployments.resolve(contextPath.substring(1) + ".war" + marker);
    }
}
