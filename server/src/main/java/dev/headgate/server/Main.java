package dev.headgate.server;

import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
        name = "headgate",
        description = "Runs the rate limiter as a service for gateways and other languages, and works with its rules.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        synopsisSubcommandLabel = "COMMAND",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:done",
            "1:it failed: a port is taken, a file cannot be read, or the admin API refused or is out of reach",
            "2:the command line, the configuration or the rules are invalid",
            "3:someone else has changed the live rules"
        },
        subcommands = {
            ServeCommand.class,
            ValidateCommand.class,
            ExplainCommand.class,
            ReplayCommand.class,
            ConvertCommand.class,
            RulesCommand.class,
            TopCommand.class,
            UsageCommand.class,
            ResetCommand.class,
            InvalidateCommand.class,
            BlocksCommand.class,
            HelpCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException {
        if (System.getProperty("java.util.logging.config.file") == null) {
            try (InputStream logging = Main.class.getResourceAsStream("logging.properties")) {
                LogManager.getLogManager().readConfiguration(logging);
            }
        }
        // Files are read as UTF-8, so what rules get prints must be that too, whatever the locale.
        PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
        System.exit(commandLine().setOut(out).execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                // A key may start with @.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, arguments) -> misused(e))
                .setExecutionExceptionHandler((e, command, parsed) -> {
                    if (!(e instanceof Failure || e instanceof ConfigException)) {
                        throw e;
                    }
                    command.getErr().println("error: " + e.getMessage());
                    return e instanceof Failure failure ? failure.exitCode() : Failure.INVALID;
                });
    }

    private static int misused(ParameterException e) {
        CommandLine command = e.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("error: " + e.getMessage());
        UnmatchedArgumentException.printSuggestions(e, err);
        if (command.getSubcommands().isEmpty()) {
            err.println("See " + command.getCommandSpec().qualifiedName() + " --help");
        } else {
            command.usage(err);
        }
        return Failure.INVALID;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"headgate " + Main.class.getPackage().getImplementationVersion()};
        }
    }
}
