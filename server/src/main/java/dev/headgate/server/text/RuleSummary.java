package dev.headgate.server.text;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Rule;
import java.util.Locale;
import java.util.StringJoiner;

/** Rules and keys in a few words. */
public final class RuleSummary {
    private RuleSummary() {}

    /** The limit and the key, and then only what differs from the defaults. */
    public static String of(Rule rule) {
        boolean permits = rule.algorithm() == Algorithm.CONCURRENCY;
        StringJoiner text = new StringJoiner(", ");
        text.add(String.format(Locale.ROOT, "%,d ", rule.limit())
                + (permits ? "at once" : "per " + Durations.format(rule.per()))
                + (rule.by().isEmpty() ? " in all" : " by " + String.join(" and ", rule.by())));
        addIf(text, !permits && rule.algorithm() != Algorithm.SLIDING_WINDOW, Words.of(rule.algorithm()));
        addIf(text, rule.algorithm() == Algorithm.TOKEN_BUCKET, "burst " + rule.burst());
        addIf(text, rule.cost() != 1, "cost " + rule.cost());
        addIf(text, rule.count() != Count.ALL, "counts " + Words.of(rule.count()));
        addIf(text, rule.whenMissing() != WhenMissing.IP, Words.of(rule.whenMissing()) + " when missing");
        addIf(text, !rule.queue().isZero(), "queue " + Durations.format(rule.queue()));
        addIf(text, !rule.ban().isZero(), "ban " + Durations.format(rule.ban()));
        addIf(text, rule.scope() == Scope.NODE, "on each node");
        addIf(text, rule.consistency() == Consistency.EXACT, "exact");
        addIf(text, rule.mode() == Mode.SHADOW, "shadow");
        addIf(text, !rule.keyLimits().isEmpty() || !rule.planLimits().isEmpty(), "with overrides");
        addIf(text, !rule.exemptKeys().isEmpty() || !rule.exemptRanges().isEmpty(), "with exemptions");
        return text.toString();
    }

    /** A key, given in its text form, in which an empty part says that the next one stands in for a missing value. */
    public static String key(String text) {
        return text.isEmpty() ? "(all)" : text.replaceAll("(^|\\|)\\|", "$1(missing) ");
    }

    private static void addIf(StringJoiner text, boolean condition, String words) {
        if (condition) {
            text.add(words);
        }
    }
}
