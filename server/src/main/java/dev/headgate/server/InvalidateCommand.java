package dev.headgate.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "invalidate",
        header = "Has a running fleet look a key's limit and billing day up again.",
        description = "For a rule with limitFrom or anchor. Usage is kept.%n")
@SuppressWarnings("NullAway.Init")
final class InvalidateCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "RULE", description = "The rule's name.")
    private String rule;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "KEY",
            description = "As top shows it, with | between its parts. Default: all keys.")
    private @Nullable String key;

    @Mixin
    private AdminClient admin;

    @Override
    void run() throws InterruptedException {
        ObjectNode body = admin.body().put("rule", rule);
        admin.post("keys/invalidate", key == null ? body : body.put("key", key));
        out().println("Invalidated " + (key == null ? "all keys" : "one key") + " of " + rule);
    }
}
