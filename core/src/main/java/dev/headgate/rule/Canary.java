package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Live rules on trial for a part of the keys. */
record Canary(List<RuleSpec> specs, int percent) {
    /** With these, the two versions would not agree on which key a request has. */
    private static final List<Field> FIND_THE_KEY =
            List.of(Field.BY, Field.FOLD, Field.WHEN_MISSING, Field.PATHS, Field.METHODS);

    /** These belong to a rule's counters, which both versions share so that usage is kept. */
    private static final List<Field> OF_THE_COUNTERS = List.of(Field.TOLERANCE, Field.CONSISTENCY, Field.ON_FAILURE);

    Map<String, Rule> split(Map<String, Rule> rest, Map<String, Rule> tried) {
        Map<String, Rule> rules = new LinkedHashMap<>();
        rest.forEach((name, rule) -> rules.put(name, split(rule, tried.get(name))));
        tried.forEach((name, rule) -> rules.computeIfAbsent(name, added -> forCanary(rule)));
        return rules;
    }

    Rule split(Rule rest, @Nullable Rule tried) {
        if (rest.equals(tried)) {
            return rest;
        }
        if (tried != null) {
            requireSplittable(rest, tried);
        }
        return rest.forCohort(new Cohort(percent, false), tried == null ? null : forCanary(tried));
    }

    Canary without(String name) {
        return new Canary(
                specs.stream().filter(spec -> !spec.name().equals(name)).toList(), percent);
    }

    private Rule forCanary(Rule rule) {
        return rule.forCohort(new Cohort(percent, true), null);
    }

    private static void requireSplittable(Rule rest, Rule tried) {
        requireSame(FIND_THE_KEY, rest, tried);
        if (rest.per().equals(tried.per()) && rest.algorithm() == tried.algorithm() && rest.scope() == tried.scope()) {
            requireSame(OF_THE_COUNTERS, rest, tried);
            if (rest.algorithm() == Algorithm.TOKEN_BUCKET
                    && rest.burst() * tried.limit() != tried.burst() * rest.limit()) {
                throw tried.problem(Field.BURST, "in a canary, burst and limit must change in proportion");
            }
        }
    }

    private static void requireSame(List<Field> fields, Rule rest, Rule tried) {
        for (Field field : fields) {
            if (!rest.show(field).equals(tried.show(field))) {
                throw tried.problem(
                        field,
                        "cannot differ between a canary and the rest; publish it to all keys, or try it as a new rule"
                                + " under another name");
            }
        }
    }
}
