package dev.headgate.server;

import dev.headgate.internal.rule.EnvoyMatch;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Offline;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "validate",
        header = "Checks a headgate.yaml, and lists its rules.",
        description = "It checks what serve checks at its start, and does not call Redis.%n")
@SuppressWarnings("NullAway.Init")
final class ValidateCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "The headgate.yaml.")
    private Path file;

    @Override
    void run() {
        Offline limiter = Offline.read(file);
        List<ResolvedRule> rules = limiter.engine().rules().rules();
        warnOfCaveats(limiter.settings(), rules);
        rules.stream()
                .flatMap(rule -> Stream.concat(Stream.ofNullable(rule.limitFrom()), Stream.ofNullable(rule.anchor())))
                .distinct()
                .forEach(name -> err().println("warning: the application must register " + name
                        + ", and serve needs --lookup " + name + "=URL"));
        limiter.engine().book().unused().forEach(unused -> err().println("warning: " + unused));

        out().println(file + " is valid, with " + Columns.count(rules.size(), "rule"));
        Columns table = new Columns("rule", "applies to", "limit");
        for (Rule rule : rules) {
            String scope = (String.join(",", rule.methods()) + " " + String.join(" ", rule.paths())).strip();
            String calls = EnvoyMatch.of(rule) == null ? "calls by name" : "descriptors";
            table.row(rule.name(), rule.paths().isEmpty() ? calls : scope, RuleSummary.of(rule));
        }
        if (!rules.isEmpty()) {
            table.print(out(), "  ");
        }
    }
}
