package dev.headgate.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.http.Phase;
import dev.headgate.internal.http.RequestVisit;
import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Described;
import dev.headgate.server.request.Offline;
import dev.headgate.server.request.Target;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        header = "Prints the rules for a method and a path.",
        description = "They are listed in the order in which they are checked.%n")
@SuppressWarnings("NullAway.Init")
final class ExplainCommand extends Subcommand {
    private final class Imagined implements Described {
        private final Target target;

        Imagined(Target target) {
            this.target = target;
        }

        @Override
        public Target target() {
            return target;
        }

        @Override
        public String method() {
            return method;
        }

        @Override
        public @Nullable String peer() {
            return ip;
        }

        @Override
        public @Nullable String principal() {
            return user == null && !roles.isEmpty() ? "someone" : user;
        }

        @Override
        public boolean hasRole(String role) {
            return roles.contains(role);
        }

        @Override
        public @Nullable String host() {
            return path.startsWith("/") ? header("Host") : path.replaceAll("^.*?//|[/?#].*", "");
        }

        @Override
        public @Nullable String header(String name) {
            return headers.stream()
                    .map(line -> line.split(":", 2))
                    .filter(line -> line[0].strip().equalsIgnoreCase(name))
                    .map(line -> line[1].strip())
                    .findFirst()
                    .orElse(null);
        }
    }

    @Parameters(index = "0", paramLabel = "METHOD", description = "Such as GET.")
    private String method;

    @Parameters(index = "1", paramLabel = "PATH", description = "As a client would send it, or a whole URL.")
    private String path;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "A header of the request. May be repeated.")
    private List<String> headers = new ArrayList<>();

    @Option(names = "--ip", paramLabel = "ADDRESS", description = "The client's address.")
    private @Nullable String ip;

    @Option(names = "--user", paramLabel = "NAME", description = "The user who is signed in.")
    private @Nullable String user;

    @Option(names = "--role", paramLabel = "ROLE", description = "A role of that user. May be repeated.")
    private List<String> roles = new ArrayList<>();

    @Mixin
    private ConfigOption config;

    @Override
    void run() {
        Target target = Target.parse(new String(path.getBytes(UTF_8), ISO_8859_1));
        if (target == null || !method.matches("[A-Za-z-]+")) {
            throw new Failure(
                    Failure.INVALID,
                    Words.quote(method + " " + path) + " is not a method and a path, like GET /orders");
        }
        if (!headers.stream().allMatch(line -> line.contains(":"))
                || (ip != null && !Address.parse(ip).isKnown())) {
            throw new Failure(Failure.INVALID, "write a header as 'Name: value', and --ip as one address");
        }
        RequestVisit visit = Offline.read(config.file).http().begin(new Imagined(target), null);
        out().println(method.toUpperCase(Locale.ROOT) + " " + target.path());
        List<Rule> all = visit.rules(Phase.ALL);
        if (all.isEmpty()) {
            out().println("No rule applies.");
        }
        List<Rule> early = visit.rules(Phase.ADDRESS);
        print("By address, and charged whatever follows:", early, 1);
        print("Charged together or not at all:", all.subList(early.size(), all.size()), 1 + early.size());
        print("On this path, but left out by their conditions:", visit.leftOut(), 1 + all.size());
    }

    private void print(String title, List<Rule> rules, int first) {
        if (!rules.isEmpty()) {
            Columns table = new Columns("#", "rule", "limit");
            for (int i = 0; i < rules.size(); i++) {
                table.row(first + i, rules.get(i).name(), RuleSummary.of(rules.get(i)));
            }
            out().println("\n" + title);
            table.print(out(), "  ");
        }
    }
}
