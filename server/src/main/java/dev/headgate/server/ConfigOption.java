package dev.headgate.server;

import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The file of a command that cannot work without one. */
@SuppressWarnings("NullAway.Init")
final class ConfigOption {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            required = true,
            defaultValue = "${env:HEADGATE_CONFIG}",
            description = "The headgate.yaml. Default: $HEADGATE_CONFIG.")
    Path file;
}
