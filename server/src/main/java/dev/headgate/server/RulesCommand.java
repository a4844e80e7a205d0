package dev.headgate.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.server.text.Columns;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rules",
        header = "Shows and changes the live rules of a running fleet.",
        description = "Live rules override those of headgate.yaml by name, on every node, with no restart.%n",
        subcommands = {
            RulesCommand.Get.class,
            RulesCommand.DiffCommand.class,
            RulesCommand.Apply.class,
            RulesCommand.SetLimit.class,
            RulesCommand.Promote.class,
            RulesCommand.Rollback.class,
            RulesCommand.History.class
        })
@SuppressWarnings("NullAway.Init")
final class RulesCommand {
    private static final String FILE = "YAML with only the rules: of a headgate.yaml.";

    private RulesCommand() {}

    @Command(
            name = "get",
            header = "Prints the live rules.",
            description = "The output is YAML that diff and apply take. Its comments list all rules in force.%n")
    static final class Get extends Subcommand {
        @Mixin
        AdminClient admin;

        @Override
        void run() throws InterruptedException {
            JsonNode rules = admin.get("rules");
            JsonNode release = rules.path("release");
            boolean ended = rules.path("stage").asText().equals("ended");
            String text = release.path(ended ? "baseRules" : "rules").asText().strip();
            // The comments of an earlier get come back with the rules that were applied.
            text = text.replaceAll("(?m)^#\\|.*\\R?", "").strip();
            out().println("#| " + describe(release));
            if (ended) {
                out().println("#| It has ended. These are the rules from before it, which hold again.");
            }
            out().println("#| In force on this node:");
            Columns table = new Columns("rule", "fields");
            for (JsonNode rule : rules.path("effective")) {
                String fields = rule.path("fields").properties().stream()
                        .filter(field -> !field.getKey().equals("name"))
                        .map(field -> field.getKey() + ": " + field.getValue().asText())
                        .collect(Collectors.joining(", "));
                table.row(rule.path("name").asText(), oneLine(fields));
            }
            table.print(out(), "#|   ");
            out().println(text.isEmpty() ? "rules: []" : text);
            rules.path("problems").forEach(problem -> err().println("warning: " + problem.asText()));
            warnOfOtherNodes(release.path("version").asLong());
        }

        private void warnOfOtherNodes(long version) throws InterruptedException {
            for (JsonNode node : admin.get("fleet").path("nodes")) {
                if (node.path("version").asLong() < version
                        || node.path("problems").toString().contains("does not fit this node")) {
                    err().println(oneLine("warning: %s in %s does not follow version %s. %s"
                            .formatted(
                                    node.path("id").asText(),
                                    node.path("region").asText(),
                                    version,
                                    node.path("problems")
                                            .valueStream()
                                            .map(JsonNode::asText)
                                            .collect(Collectors.joining(" ")))));
                }
            }
        }
    }

    @Command(name = "diff", header = "Shows what apply would change.", description = "It changes nothing.%n")
    static final class DiffCommand extends Subcommand {
        @Parameters(paramLabel = "FILE", description = FILE)
        Path file;

        @Mixin
        AdminClient admin;

        @Override
        void run() throws InterruptedException {
            print(admin.post("rules/diff", admin.body().put("rules", read(file))), out(), err());
        }
    }

    /** A command that makes a release. */
    abstract static class ChangeCommand extends Subcommand {
        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for the audit log.")
        String reason;

        @Option(
                names = "--base-version",
                paramLabel = "N",
                description = "Fails with exit code 3 unless this is still the latest version.")
        @Nullable
        Long baseVersion;

        @Mixin
        AdminClient admin;

        final void release(String operation, ObjectNode body, long latest) throws InterruptedException {
            body.put("reason", reason).put("baseVersion", baseVersion != null ? baseVersion : latest);
            report(admin.post(operation, body), out());
        }

        final long latest() throws InterruptedException {
            return admin.get("rules").at("/release/version").asLong();
        }
    }

    @Command(
            name = "apply",
            header = "Publishes a file's rules as the live rules.",
            description = "They replace all earlier live rules. It prints the changes first.%n")
    static final class Apply extends ChangeCommand {
        @Parameters(paramLabel = "FILE", description = FILE)
        Path file;

        @Option(names = "--canary", paramLabel = "PERCENT", description = "Tries them on this share of the keys.")
        int canary = 100;

        @Option(names = "--starts-at", paramLabel = "TIME", description = "Such as 2027-03-01T06:00:00Z. Default: now.")
        @Nullable
        OffsetDateTime startsAt;

        @Option(
                names = "--ends-at",
                paramLabel = "TIME",
                description = "When the earlier rules hold again. Default: never.")
        @Nullable
        OffsetDateTime endsAt;

        @Override
        void run() throws InterruptedException {
            ObjectNode body = admin.body().put("rules", read(file)).put("canaryPercent", canary);
            JsonNode diff = admin.post("rules/diff", body);
            print(diff, out(), err());
            if (startsAt != null) {
                body.put("startsAt", startsAt.toInstant().toString());
            }
            if (endsAt != null) {
                body.put("endsAt", endsAt.toInstant().toString());
            }
            release("rules", body, diff.path("baseVersion").asLong());
        }
    }

    @Command(
            name = "limit",
            header = "Gives one key a limit of its own.",
            description = "It holds at once. Other keys keep theirs, and a canary or a schedule goes on.%n")
    static final class SetLimit extends Subcommand {
        @Parameters(index = "0", paramLabel = "RULE", description = "The rule's name.")
        String rule;

        @Parameters(index = "1", paramLabel = "KEY", description = "With | between its parts.")
        String key;

        @Parameters(index = "2", paramLabel = "LIMIT", description = "A number, or off for none of its own.")
        String limit;

        @Option(names = "--reason", required = true, paramLabel = "TEXT", description = "Why, for the audit log.")
        String reason;

        @Mixin
        AdminClient admin;

        @Override
        void run() throws InterruptedException {
            ObjectNode body = admin.body().put("rule", rule).put("key", key).put("limit", limit);
            JsonNode release = admin.post("keys/limit", body.put("reason", reason));
            out().println("Version " + release.path("version") + ": "
                    + oneLine(release.path("summary").asText()));
        }
    }

    @Command(name = "history", header = "Lists the last 20 releases.", description = "Each with what it changed.%n")
    static final class History extends Subcommand {
        @Mixin
        AdminClient admin;

        @Override
        void run() throws InterruptedException {
            admin.get("rules/history").forEach(release -> report(release, out()));
            out().println("Version 0: no live rules");
        }
    }

    @Command(name = "promote", header = "Widens a canary.", description = "Or starts a scheduled release now.%n")
    static final class Promote extends ChangeCommand {
        @Option(names = "--canary", paramLabel = "PERCENT", description = "The new share of the keys. Default: 100.")
        int canary = 100;

        @Override
        void run() throws InterruptedException {
            release("rules/promote", admin.body().put("canaryPercent", canary), latest());
        }
    }

    @Command(name = "rollback", header = "Undoes the latest release.", description = "That is a release of its own.%n")
    static final class Rollback extends ChangeCommand {
        @Option(names = "--to", paramLabel = "N", description = "Goes back to this version; 0 removes all live rules.")
        @Nullable
        Long version;

        @Override
        void run() throws InterruptedException {
            release(
                    "rules/rollback",
                    version == null ? admin.body() : admin.body().put("toVersion", version),
                    latest());
        }
    }

    private static void print(JsonNode diff, PrintWriter out, PrintWriter err) {
        if (diff.path("changes").isEmpty()) {
            out.println("No changes.");
        }
        for (JsonNode change : diff.path("changes")) {
            out.println(change.path("kind").asText() + " " + change.path("rule").asText());
            for (JsonNode field : change.path("fields")) {
                out.println(oneLine("  " + field.path("field").asText() + ": "
                        + field.path("before").asText("(none)") + " -> "
                        + field.path("after").asText("(none)")));
            }
        }
        diff.path("warnings").forEach(warning -> err.println("warning: " + warning.asText()));
    }

    private static void report(JsonNode release, PrintWriter out) {
        out.println(describe(release));
        if (release.has("summary")) {
            out.println("  " + oneLine(release.path("summary").asText()));
        }
    }

    private static String describe(JsonNode release) {
        if (release.path("version").asLong() == 0) {
            return "Version 0: no live rules have been published";
        }
        return oneLine("Version %s: %s by %s, for %s%% of keys from %s%s: %s"
                .formatted(
                        release.path("version").asText(),
                        release.path("action").asText(),
                        release.path("author").asText(),
                        release.path("canaryPercent").asText(),
                        release.path("startsAt").asText(),
                        release.has("endsAt")
                                ? " until " + release.path("endsAt").asText()
                                : "",
                        release.path("reason").asText()));
    }

    /** Other people's text must neither end a YAML comment nor steer a terminal. */
    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
