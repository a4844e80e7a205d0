package dev.headgate.internal.rule;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Live rules on trial for a part of the keys. */
record Canary(List<RuleSpec> specs, int percent) {
    Map<String, ResolvedRule> split(Map<String, ResolvedRule> rest, Map<String, ResolvedRule> tried) {
        Map<String, ResolvedRule> rules = new LinkedHashMap<>();
        rest.forEach((name, rule) -> rules.put(name, split(rule, tried.get(name))));
        tried.forEach((name, rule) -> rules.computeIfAbsent(name, added -> forCanary(rule)));
        return rules;
    }

    ResolvedRule split(ResolvedRule rest, @Nullable ResolvedRule tried) {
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

    private ResolvedRule forCanary(ResolvedRule rule) {
        return rule.forCohort(new Cohort(percent, true), null);
    }

    private static void requireSplittable(ResolvedRule rest, ResolvedRule tried) {
        boolean shared = rest.counterId().equals(tried.counterId());
        for (Field field : Field.values()) {
            boolean fixed = field.split == Field.Split.NEVER || (shared && field.split == Field.Split.APART);
            if (fixed && !rest.show(field).equals(tried.show(field))) {
                throw tried.problem(
                        field,
                        "cannot differ between a canary and the rest; publish it to all keys, or try it as a new rule"
                                + " under another name");
            }
        }
        if (shared && rest.burst() * tried.limit() != tried.burst() * rest.limit()) {
            throw tried.problem(Field.BURST, "in a canary, burst and limit must change in proportion");
        }
    }
}
