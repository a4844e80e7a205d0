package dev.headgate.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "reset",
        header = "Forgets a key's usage and ban in a running fleet.",
        description = "The audit log records it.%n")
@SuppressWarnings("NullAway.Init")
final class ResetCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "RULE", description = "The rule's name.")
    private String rule;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "KEY",
            description = "As top shows it, with | between its parts. A rule with one counter has none.")
    private String key = "";

    @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for the audit log.")
    private String reason;

    @Mixin
    private AdminClient admin;

    @Override
    void run() throws InterruptedException {
        ObjectNode body = admin.body().put("rule", rule).put("key", key).put("reason", reason);
        out().println("Reset: " + admin.post("keys/reset", body).path("summary").asText());
    }
}
