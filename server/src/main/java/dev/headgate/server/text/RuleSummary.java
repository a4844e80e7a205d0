package dev.headgate.server.text;

import dev.headgate.internal.rule.Field;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.rule.Rule;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Rules and keys in a few words. */
public final class RuleSummary {
    private RuleSummary() {}

    /** The limit and the key, and then only what differs from the defaults. */
    public static String of(Rule rule) {
        ResolvedRule resolved = ResolvedRule.of(rule);
        String amount = String.format(Locale.ROOT, "%,d ", rule.limit());
        String bound = resolved.spec().has(Field.LIMIT) ? ", at most " + amount : " ";
        return (resolved.adapts() ? "what the service can take" + bound : amount)
                + (resolved.hasRate() ? "per " + window(resolved) : "at once")
                + (rule.by().isEmpty() ? " in all" : " by " + String.join(" and ", rule.by()))
                + Stream.of(Field.values())
                        .map(field -> words(resolved, field))
                        .filter(words -> !words.isEmpty())
                        .distinct()
                        .map(words -> ", " + words)
                        .collect(Collectors.joining());
    }

    public static String window(ResolvedRule rule) {
        return rule.calendar() != null ? "calendar " + rule.show(Field.CALENDAR) : Durations.format(rule.per());
    }

    /** A field that is not named here is shown as it is written. */
    private static String words(ResolvedRule rule, Field field) {
        String value = rule.show(field);
        if (rule.isDefault(field)) {
            return "";
        }
        return switch (field) {
            case NAME, LIMIT, PER, CALENDAR, BY, PATHS, METHODS -> "";
            case ALGORITHM -> rule.hasRate() ? value : "";

            case COUNT -> "counts " + value;
            case WHEN_MISSING -> value + " when missing";
            case SCOPE -> "on each node";
            case FOLD -> "folded";
            case CONSISTENCY, MODE -> value;
            case REPLY -> "with its own reply";
            case RESET_ON_SUCCESS -> "reset by a success";
            case WHEN, UNLESS, FAILURE_WHEN ->
                field.word() + " " + value.substring(1, value.length() - 1).replace("}, {", "} or {");
            case KEY_LIMITS, PLAN_LIMITS -> "with overrides";
            case EXEMPT_KEYS, EXEMPT_RANGES -> "with exemptions";
            default -> field.word() + " " + value;
        };
    }

    /** A key, given in its text form, in which an empty part says that the next one stands in for a missing value. */
    public static String key(String text) {
        return text.isEmpty() ? "(all)" : text.replaceAll("(^|\\|)\\|", "$1(missing) ");
    }
}
