package dev.headgate.server;

import dev.headgate.internal.config.ConfigFile;
import dev.headgate.server.convert.Conversion;
import dev.headgate.server.request.Offline;
import dev.headgate.time.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        header = "Prints the headgate.yaml for a configuration of envoyproxy/ratelimit.",
        description = "It names what it cannot convert, and then exits with 1, after it has printed the rest.%n")
@SuppressWarnings("NullAway.Init")
final class ConvertCommand extends Subcommand {
    private static final long LARGEST_BYTES = 3 << 20;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "A file of that service, a ConfigMap that holds some, or a directory of either.")
    private List<Path> paths;

    @Option(names = "--calendar-months", description = "Takes the unit month as the calendar's in UTC, not as 30 days.")
    private boolean calendarMonths;

    @Override
    void run() {
        Conversion conversion = new Conversion();
        for (Path path : paths) {
            try {
                for (Path file : files(path)) {
                    if (Files.size(file) > LARGEST_BYTES) {
                        throw new Failure(Failure.INVALID, file + ": is larger than the limit of 3 MiB");
                    }
                    conversion.read(file.toString(), read(file));
                }
            } catch (IOException e) {
                throw Failure.of(path, e);
            }
        }
        String yaml = conversion.yaml(calendarMonths);
        ConfigFile converted = ConfigFile.parse(yaml, "the converted headgate.yaml");
        Offline.of(converted.settings(), converted.rules(), new FakeClock());
        out().print(yaml);
        out().flush();
        conversion.notes().forEach(note -> err().println("note: " + note));
        conversion.losses().forEach(loss -> err().println("not converted: " + loss));
        if (!conversion.losses().isEmpty()) {
            throw new Failure(Failure.FAILED, "the rules will not give all the answers that the service gave");
        }
    }

    /** Kubernetes keeps further copies of a mounted file in directories whose names start with a dot. */
    private static List<Path> files(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> all = Files.list(path)) {
            List<Path> files = all.filter(file -> file.getFileName().toString().matches("[^.].*\\.ya?ml"))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Failure(Failure.FAILED, path + ": has no .yaml file");
            }
            return files;
        }
    }
}
