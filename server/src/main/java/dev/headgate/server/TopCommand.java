package dev.headgate.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.util.List;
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
    private static final int MOST_KEYS = 100;

    @Option(names = "--rule", paramLabel = "NAME", description = "Only this rule's keys.")
    private @Nullable String rule;

    @Option(names = "--limit", paramLabel = "N", description = "How many keys, up to 100. Default: 20.")
    private int limit = 20;

    @Mixin
    private AdminClient admin;

    @Override
    void run() throws InterruptedException {
        if (limit < 1 || limit > MOST_KEYS) {
            throw new Failure(Failure.INVALID, "--limit must be from 1 to " + MOST_KEYS);
        }
        JsonNode fleet = admin.get("fleet");
        warnOfGaps(fleet);
        List<JsonNode> keys = fleet.path("hotKeys")
                .valueStream()
                .filter(key -> rule == null || key.path("rule").asText().equals(rule))
                .limit(limit)
                .toList();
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

    private void warnOfGaps(JsonNode fleet) {
        if (fleet.has("problem")) {
            err().println("Only this node is counted. " + fleet.path("problem").asText());
        }
        for (JsonNode node : fleet.path("nodes")) {
            if (node.path("state").asText().equals("silent")) {
                err().printf(
                                "Node %s in %s has stopped reporting, and is not counted.%n",
                                node.path("id").asText(), node.path("region").asText());
            }
        }
    }
}
