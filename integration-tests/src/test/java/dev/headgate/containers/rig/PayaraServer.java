package dev.headgate.containers.rig;

import dev.headgate.testbed.Ports;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Payara Micro, which is started anew for each application. */
final class PayaraServer extends ServerProcess {
    private File directory;
    private Path commands;

    @Override
    public int start(File directory) throws Exception {
        this.directory = directory;
        commands = Files.writeString(directory.toPath().resolve("preboot.txt"), """
                set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=%s
                """.formatted(Ports.LOOPBACK));
        return port;
    }

    @Override
    public void deploy(String contextPath, File war) throws Exception {
        File own = Files.createTempDirectory(directory.toPath(), war.getName()).toFile();
        launch(
                own,
                "-Djava.io.tmpdir=" + own,
                "-jar",
                HOME.toString(),
                "--nohazelcast",
                "--disablephonehome",
                "--prebootcommandfile",
                commands.toString(),
                "--port",
                Integer.toString(port),
                "--deploy",
                war.getPath());
        await(() -> hasLogged("Payara Micro .* ready in"));
        if (!hasLogged("was successfully deployed")) {
            stop();
            throw new IllegalStateException(log());
        }
    }

    @Override
    public void undeploy(String contextPath) {
        stop();
    }
}
