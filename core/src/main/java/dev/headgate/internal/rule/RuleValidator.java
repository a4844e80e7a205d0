package dev.headgate.internal.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.CalendarUnit;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Scope;
import dev.headgate.internal.syntax.AddressRanges;
import dev.headgate.internal.syntax.Constraints;
import dev.headgate.internal.syntax.KeyText;
import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.internal.window.Window;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Checks every rule, wherever it was written: each field's range, and then that the fields make sense together. */
final class RuleValidator {
    private static final int LONGEST_FILL_DAYS = 3000;
    private final ResolvedRule rule;
    private final RuleSpec spec;
    private final Window window;

    private RuleValidator(ResolvedRule rule) {
        this.rule = rule;
        this.spec = rule.spec();
        this.window = rule.window();
    }

    /** Checks what can be checked of a spec that another may yet complete. */
    static void checkFields(RuleSpec spec) {
        for (Field field : spec.given()) {
            Object value = spec.find(field);
            try {
                if (field.range != null && value != null && !(field == Field.COST && value instanceof String)) {
                    Constraints.check(Ranges.class, field.range, value);
                }
            } catch (SyntaxException e) {
                if (field.shape() == Field.Shape.MAP) {
                    checkEach(spec, field);
                }
                throw spec.problem(field, String.valueOf(e.getMessage()));
            }
        }
        if (spec.name().endsWith(Pacing.SUFFIX)) {
            throw spec.problem(Field.NAME, "the ending " + Pacing.SUFFIX + " is kept for pace");
        }
    }

    /** Finds the line of a bad limit. One check of the whole map is faster while there is none. */
    private static void checkEach(RuleSpec spec, Field field) {
        spec.get(field, Map.<String, Long>of()).forEach((key, limit) -> {
            try {
                Constraints.check(Ranges.class, "limits", Map.of(key, limit));
            } catch (SyntaxException e) {
                throw spec.problem(field, key, String.valueOf(e.getMessage()));
            }
        });
    }

    static void check(ResolvedRule rule) {
        checkFields(rule.spec());
        var validator = new RuleValidator(rule);
        validator.completeness();
        validator.adaptive();
        validator.calendar();
        validator.algorithm();
        validator.endings();
        validator.pace();
        validator.keys();
        validator.paths();
        EnvoyMatch.check(rule);
    }

    static boolean isComplete(RuleSpec spec) {
        Window window = ResolvedRule.windowOf(spec);
        boolean timed = spec.has(Field.PER) || spec.has(Field.CALENDAR);
        return window.adapts() || (spec.has(Field.LIMIT) && (timed || !window.hasRate()));
    }

    private void completeness() {
        refuse(
                !spec.has(Field.LIMIT) && !window.adapts(),
                Field.LIMIT,
                "is missing; say how many are allowed, such as 100");
        refuse(!isComplete(spec), Field.PER, "is missing; give the window, such as 1m");
    }

    private void adaptive() {
        if (window.adapts()) {
            String local = "does not apply to adaptive, which finds a limit for each node";
            refuse(rule.scope() != Scope.NODE, Field.SCOPE, "global " + local);
            refuse(rule.consistency() == Consistency.EXACT, Field.CONSISTENCY, "exact " + local);
            refuse(spec.has(Field.LIMIT_FROM), Field.LIMIT_FROM, local);
            refuse(spec.has(Field.BAN), Field.BAN, "does not apply to adaptive, whose refusals are no client's fault");
        }
    }

    private void calendar() {
        CalendarUnit unit = rule.calendar();
        refuse(unit != null && spec.has(Field.PER), Field.CALENDAR, "takes the place of per; drop one of them");
        refuse(
                unit != null && spec.get(Field.ALGORITHM, Algorithm.FIXED_WINDOW) != Algorithm.FIXED_WINDOW,
                Field.CALENDAR,
                "counts in fixed windows; drop the algorithm");
        refuse(unit == null && spec.has(Field.ZONE), Field.ZONE, "needs calendar: day, week or month");
        refuse(
                spec.has(Field.ANCHOR) && (unit == null || unit == CalendarUnit.DAY),
                Field.ANCHOR,
                "needs calendar: week or month");
    }

    private void algorithm() {
        refuse(spec.has(Field.BURST) && !window.refills(), Field.BURST, "needs the algorithm token-bucket");
        refuse(rule.limit() > 0 && rule.burst() == 0, Field.BURST, "must be at least 1; to block all, set limit to 0");
        refuse(
                rule.limit() > 0
                        && (double) rule.burst() / rule.limit() * rule.per().toMillis()
                                > Duration.ofDays(LONGEST_FILL_DAYS).toMillis(),
                Field.BURST,
                "would take more than " + LONGEST_FILL_DAYS + " days to refill");
        refuse(
                rule.limit() > 0 && rule.cost() > rule.burst(),
                Field.COST,
                rule.cost() + " is above the " + (spec.has(Field.BURST) ? "burst" : "limit") + " of " + rule.burst()
                        + ", so no request could pass");
        refuse(
                !window.hasRate() && rule.count() != Count.ALL,
                Field.COUNT,
                "does not apply to " + rule.show(Field.ALGORITHM) + ", whose permits come back whatever the outcome");
        refuse(
                rule.consistency() == Consistency.EXACT && rule.scope() == Scope.NODE,
                Field.CONSISTENCY,
                "exact asks the master, but scope node shares nothing; drop one of them");
    }

    private void endings() {
        refuse(
                spec.has(Field.FAILURE_WHEN) && rule.count() == Count.ALL && !window.adapts(),
                Field.FAILURE_WHEN,
                "needs count: failures or successes");
        refuse(
                rule.resetOnSuccess() && rule.count() != Count.FAILURES,
                Field.RESET_ON_SUCCESS,
                "needs count: failures");
        refuse(spec.has(Field.REPLY) && !rule.reply().containsKey("body"), Field.REPLY, "needs a body");
        refuse(
                spec.has(Field.REPLY) && spec.has(Field.FALLBACK),
                Field.REPLY,
                "would never be sent, since fallback answers; drop one of them");
    }

    private void pace() {
        Duration pace = rule.pace();
        if (pace == null) {
            return;
        }
        refuse(
                !window.hasRate(),
                Field.PACE,
                "does not apply to " + rule.show(Field.ALGORITHM) + ", which has no rate");
        refuse(
                pace.compareTo(rule.per()) >= 0,
                Field.PACE,
                rule.show(Field.PACE) + " must be shorter than per, which is " + rule.show(Field.PER));
        long paced = Pacing.share(rule.limit(), rule);
        refuse(
                paced > 0 && rule.cost() > paced,
                Field.PACE,
                "allows " + paced + " in " + rule.show(Field.PACE) + ", which is below the cost of " + rule.cost());
    }

    private void keys() {
        String keyless = "names keys, but the rule has no 'by' and so has one counter for all";
        refuse(rule.by().isEmpty() && !rule.keyLimits().isEmpty(), Field.KEY_LIMITS, keyless);
        refuse(rule.by().isEmpty() && !rule.exemptKeys().isEmpty(), Field.EXEMPT_KEYS, keyless);
        for (Field function : List.of(Field.ANCHOR, Field.LIMIT_FROM)) {
            refuse(
                    rule.by().isEmpty() && spec.has(function),
                    function,
                    "is a function of the key, so the rule needs 'by'");
        }
        rule.keyLimits().keySet().forEach(key -> key(key, Field.KEY_LIMITS));
        rule.exemptKeys().forEach(key -> key(key, Field.EXEMPT_KEYS));
    }

    private void key(String key, Field field) {
        int parts = rule.by().size();
        if (KeyText.split(key, rule.by()).length < parts) {
            throw spec.problem(
                    field, key, "each key needs " + parts + " parts joined by |, one for each of " + rule.by());
        }
        addressKey(key, field);
    }

    /** An address in another spelling than a request's, or a range within one key, would silently never match. */
    private void addressKey(String key, Field field) {
        String[] parts = KeyText.split(key, rule.by());
        for (int i = 0; i < parts.length; i++) {
            String dimension = rule.by().get(i);
            String counted = AddressRanges.keyOf(parts[i], dimension);
            if (counted != null && !counted.equals(parts[i]) && !AddressRanges.isWiderThanKey(parts[i], dimension)) {
                throw spec.problem(
                        field,
                        key,
                        Words.quote(parts[i]) + " is never a key; write " + counted
                                + ", or a wider range from its first address; exempt.ranges takes any address or range");
            }
        }
    }

    private void paths() {
        refuse(
                !Layers.hasPaths(spec) && !rule.methods().isEmpty(),
                Field.METHODS,
                "needs paths; for every path write paths: [/*]");
        for (String dimension : rule.dimensions()) {
            if (dimension.startsWith(By.PATH)) {
                String variable = dimension.substring(By.PATH.length());
                for (String path : rule.paths()) {
                    refuse(
                            PathPattern.parse(path).positionOf(variable) < 0,
                            rule.fieldOf(dimension),
                            dimension + " needs {" + variable + "} in the path " + Words.quote(path));
                }
            }
        }
    }

    private void refuse(boolean wrong, Field field, String cause) {
        if (wrong) {
            throw spec.problem(field, cause);
        }
    }
}
