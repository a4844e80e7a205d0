package dev.headgate.server.replay;

import com.google.errorprone.annotations.FormatMethod;
import dev.headgate.annotations.Mode;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Keys;
import dev.headgate.rule.Rule;
import dev.headgate.server.request.Offline;
import dev.headgate.server.text.Columns;
import dev.headgate.server.text.RuleSummary;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** The text in which a replay ends. */
final class ReplayResult {
    private final PrintWriter out;
    private final Predicate<String> logged;

    /** @param logged whether the log has a source of a dimension, or a term of a condition */
    ReplayResult(PrintWriter out, Predicate<String> logged) {
        this.logged = logged;
        this.out = out;
    }

    void results(Rerun rerun) {
        Collection<RuleRecord> records = rerun.finish();
        print(
                "%s from %s to %s",
                Columns.count(rerun.requests, "request"), time(rerun.firstNanos), time(rerun.lastNanos()));
        print("%,d would have been limited (%.2f%%)", rerun.limited, 100.0 * rerun.limited / rerun.requests);
        if (rerun.queued > 0) {
            print("%,d would have waited in a queue", rerun.queued);
        }
        Offline limiter = rerun.limiter();
        for (RuleRecord record : records) {
            rule(record, limiter.settings().dimensions(), rerun.wholeSeconds);
        }
        List<String> pathless = limiter.engine().rules().rules().stream()
                .filter(rule -> rule.paths().isEmpty())
                .map(Rule::name)
                .toList();
        if (!pathless.isEmpty()) {
            note("Rules without paths meet no request of a log: %s", String.join(", ", pathless));
        }
        if (rerun.foldedEarly > 0) {
            note(
                    "The log has more keys than maxKeys (%,d), so %,d were closed early. One that came back counts"
                            + " twice, each time with its own peak.",
                    limiter.settings().maxKeys(), rerun.foldedEarly);
        }
    }

    void unreadable(long count, List<String> first) {
        note("Unreadable lines: %,d", count);
        first.forEach(line -> print("  %s", line));
        if (count > first.size()) {
            print("  and %,d more; --unreadable FILE lists them all", count - first.size());
        }
    }

    @FormatMethod
    void note(String format, Object... values) {
        out.println();
        print(format, values);
    }

    private void rule(RuleRecord record, Map<String, String> sources, boolean wholeSeconds) {
        Rule rule = record.rule;
        note("%s: %s", rule.name(), RuleSummary.of(rule));
        ResolvedRule.of(rule)
                .terms()
                .filter(term -> !logged.test(term))
                .forEach(term -> print("  the log has no %s, so no request met a condition on that", term));
        if (rule.failureWhen().stream().anyMatch(failure -> failure.terms().containsKey(Conditions.LOCATION))) {
            print("  a log has no Location, so no answer was a failure by that");
        }
        if (record.requests == 0 && record.limited == 0) {
            print("  no request met it");
            return;
        }
        print("  %s from %s", Columns.count(record.requests, "request"), Columns.count(record.keys, "key"));
        if (!ResolvedRule.of(rule).hasRate()) {
            print("  not judged: a log does not say how long a request took");
            return;
        }
        for (String dimension : rule.by()) {
            if (!logged.test(sources.getOrDefault(dimension, dimension))) {
                print(
                        "  the log has no %s, so whenMissing: %s applied to all",
                        dimension, Words.of(rule.whenMissing()));
            }
        }
        for (String dimension : rule.fairBy()) {
            if (!logged.test(sources.getOrDefault(dimension, dimension))) {
                print("  the log has no %s, so fairBy could not tell tenants apart by that", dimension);
            }
        }
        if (rule.limitFrom() != null) {
            print("  limitFrom was not called, so no key had the limit that it gives");
        }
        if (rule.anchor() != null) {
            print("  anchor was not called, so all keys' periods began on the calendar's first day");
        }
        boolean tooFine = wholeSeconds && rule.per().toSeconds() == 0;
        if (tooFine) {
            print("  too strict: the log's times are whole seconds, so each second's requests arrive at once");
        }
        String verb = rule.mode() == Mode.SHADOW ? "would be limited if enforced" : "limited";
        print(
                "  %s from %s %s",
                Columns.count(record.limited, "request"), Columns.count(record.limitedKeys, "key"), verb);
        if (record.keys > 0) {
            print(
                    "  peak requests of a key in %s: median %,d, p90 %,d, p99 %,d, p99.9 %,d, highest %,d",
                    tooFine ? "1s" : (rule.calendar() != null ? "a " : "") + RuleSummary.window(ResolvedRule.of(rule)),
                    record.peakAt(0.5),
                    record.peakAt(0.9),
                    record.peakAt(0.99),
                    record.peakAt(0.999),
                    record.peakAt(1));
        }
        keys("most limited", record.mostLimited());
        if (!record.mostLimited().containsAll(record.highest())) {
            keys("highest peaks", record.highest());
        }
    }

    private void keys(String title, List<KeyRecord> keys) {
        if (!keys.isEmpty()) {
            Columns table = new Columns(title, "requests", "limited", "peak", "peak at");
            for (KeyRecord key : keys) {
                String peakAt = key.peak == 0 ? "" : time(key.peakNanos).toString();
                table.row(RuleSummary.key(Keys.text(key.key)), key.requests, key.limited, key.peak, peakAt);
            }
            out.println();
            table.print(out, "  ");
        }
    }

    @FormatMethod
    private void print(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
    }

    private static Instant time(long epochNanos) {
        return Instant.ofEpochSecond(0, epochNanos).truncatedTo(ChronoUnit.MILLIS);
    }
}
