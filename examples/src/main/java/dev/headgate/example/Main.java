package dev.headgate.example;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.admin.Role;
import dev.headgate.rule.ConfigException;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "headgate-example", description = "Runs a small, rate-limited shop on 127.0.0.1.")
public final class Main implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "N", description = "The port; 0 takes a free one. Default: 8080.")
    private int port = 8080;

    @Option(names = "--config", paramLabel = "FILE", description = "Replaces the built-in headgate.yaml.")
    private @Nullable String config;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) throws IOException {
        if (System.getProperty("java.util.logging.config.file") == null) {
            try (InputStream logging = Main.class.getResourceAsStream("/logging.properties")) {
                LogManager.getLogManager().readConfiguration(logging);
            }
        }
        int status = new CommandLine(new Main()).execute(arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    @Override
    public Integer call() throws Exception {
        if (port < 0 || port > 65_535) {
            return refuse("--port must be from 0 to 65535");
        }
        try {
            Access given = Access.none().tokens(System.getenv(Access.TOKENS_VARIABLE));
            String token = Access.generateToken();
            Access admins = given.isEmpty() ? given.token("admin", Role.EDITOR, token) : given;
            Shop shop = Shop.start(port, Headgate.builder().config(config), admins);
            System.out.printf("""
                    The shop is open at %1$s, with /health and /metrics.
                    Log in as alice, bob or carol with the password "secret":
                      curl -i -u alice:secret %1$s/api/orders
                      curl -u alice:secret %1$s/api/usage
                    Reach 429:
                      curl -s -o /dev/null -w '%%{http_code}\\n' '%1$s/echo/[1-12]'
                    """, shop.address());
            String dashboard = "Dashboard: " + shop.address() + Shop.ADMIN;
            System.out.println(
                    given.isEmpty()
                            ? dashboard + "#token=" + token + "\nAdmin token: " + token
                            : dashboard + " (with a token of " + Access.TOKENS_VARIABLE + ")");
            shop.awaitStop();
            return 0;
        } catch (Exception e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof ConfigException) {
                    return refuse(String.valueOf(cause.getMessage()));
                }
                if (cause instanceof BindException) {
                    return refuse("cannot listen on port " + port + ": " + cause.getMessage() + "; try --port");
                }
            }
            throw e;
        }
    }

    private static int refuse(String cause) {
        System.err.println("error: " + cause);
        return CommandLine.ExitCode.USAGE;
    }
}
