package dev.headgate.server;

import dev.headgate.config.Settings;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Caveats;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the commands have in common. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** Does the work. What goes wrong is a {@link Failure} or a ConfigException. */
    abstract void run() throws Exception;

    @Override
    public final Integer call() throws Exception {
        run();
        out().flush();
        return 0;
    }

    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    final void warnOfCaveats(Settings settings, List<? extends Rule> rules) {
        Caveats.of(settings, rules).forEach(caveat -> err().println("warning: " + caveat));
    }

    /** A secret from a file, or else from the environment. On the command line, every user could see it. */
    static @Nullable String secret(@Nullable Path file, String variable) {
        String text = file == null ? System.getenv(variable) : read(file);
        return text == null || (file == null && text.isBlank()) ? null : text.strip();
    }

    /** A text file without its byte order mark. */
    static String read(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (IOException e) {
            throw Failure.of(file, e);
        }
    }
}
