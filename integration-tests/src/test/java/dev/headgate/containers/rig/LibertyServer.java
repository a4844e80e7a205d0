package dev.headgate.containers.rig;

import dev.headgate.testbed.Ports;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Open Liberty with the Web Profile and OpenAPI, driven through its dropins folder. */
final class LibertyServer extends ServerProcess {
    private Path dropins;

    @Override
    public int start(File directory) throws Exception {
        dropins = Files.createDirectories(directory.toPath().resolve("servers/test/dropins"));
        Files.writeString(dropins.resolveSibling("server.xml"), """
                <server>
                  <featureManager><feature>webProfile-10.0</feature><feature>mpOpenAPI-4.0</feature></featureManager>
                  <httpEndpoint id="defaultHttpEndpoint" host="%s" httpPort="%d" httpsPort="-1"/>
                  <applicationMonitor pollingRate="100ms"/>
                  <applicationManager startTimeout="5m"/>
                  <webContainer deferServletLoad="false"/>
                </server>
                """.formatted(Ports.LOOPBACK, port));
        launch(
                directory,
                "@" + HOME.resolve("lib/platform/java/java9.options"),
                "-javaagent:" + HOME.resolve("bin/tools/ws-javaagent.jar"),
                "-jar",
                HOME.resolve("bin/tools/ws-server.jar").toString(),
                "test");
        await(() -> hasLogged("CWWKF0011I"));
        return port;
    }

    @Override
    public void deploy(String contextPath, File war) throws Exception {
        markLog();
        Files.move(war.toPath(), dropins.resolve(war.getName()), StandardCopyOption.ATOMIC_MOVE);
        await(() -> hasLogged("CWWKZ00(01I|02E|04E|12I)"));
        if (!hasLogged("CWWKZ0001I")) {
            throw new IllegalStateException(log());
        }
    }

    @Override
    public void undeploy(String contextPath) throws Exception {
        boolean started = !hasLogged("CWWKZ00(02E|04E|12I)");
        markLog();
        Files.delete(dropins.resolve(contextPath.substring(1) + ".war"));
        await(() -> !started || hasLogged("CWWKZ0009I"));
    }
}
