package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        header = "Lists the busiest keys of a running fleet.",
        description = "Rates count allowed and rejected requests, and are estimated from samples.%n")
@SuppressWarnings("NullAway.Init")
final class TopCommand extends Subcommand {
    @Option(names = "--rule", paramLabel = "NAME", description = "Only this rule's keys.")
    private @Nullable String rule;

    @Option(names = "--limit", paramLabel = "N", description = "How many keys, up to 100. Default: 20.")
    private int limit = 20;

    @Mixin
    private AdminClient admin;

    @Override
    void run() throws InterruptedException {
        JsonNode keys =
                admin.get("hot-keys?limit=" + limit + (rule == null ? "" : "&rule=" + URLEncoder.encode(rule, UTF_8)));
        if (keys.isEmpty()) {
            out().println("No key is busy.");
            return;
        }
        Columns table = new Columns("rule", "key", "per second");
        for (JsonNode key : keys) {
            // As it is, so that it can be given to reset.
            String text = key.path("key").asText();
            table.row(
                    key.path("rule").asText(),
                    text.isEmpty() ? RuleSummary.key(text) : text,
                    key.path("perSecond").asDouble());
        }
        table.print(out(), "");
    }
}
