package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.RateLimit;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.syntax.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a {@link RateLimit} into the rule model. An element left at its default counts as not given. */
final class Annotations {
    private RuleSpec spec;

    private Annotations(String endpoint) {
        spec = RuleSpec.at("@RateLimit on " + endpoint);
    }

    static RuleSpec read(RateLimit annotation, String endpoint) {
        var reader = new Annotations(endpoint);
        reader.plainFields(annotation);
        reader.choices(annotation);
        reader.overrides(annotation.overrides());
        return RuleNames.named(reader.spec, endpoint);
    }

    /** Whether the spec only points to a rule that is defined elsewhere. */
    static boolean isReference(RuleSpec spec) {
        return spec.given().equals(Set.of(Field.NAME));
    }

    private void plainFields(RateLimit rule) {
        set(Field.NAME, rule.name(), "");
        set(Field.LIMIT, rule.limit(), RateLimit.UNSET);
        set(Field.PER, rule.per(), "");
        set(Field.BY, List.of(rule.by()), List.of());
        set(Field.WHEN_MISSING, rule.whenMissing(), WhenMissing.IP);
        set(Field.FOLD, rule.fold(), false);
        set(Field.ALGORITHM, rule.algorithm(), Algorithm.SLIDING_WINDOW);
        set(Field.BURST, rule.burst(), RateLimit.UNSET);
        set(Field.PACE, rule.pace(), "");
        set(Field.SCOPE, rule.scope(), Scope.GLOBAL);
        set(Field.TOLERANCE, rule.tolerance(), "");
        set(Field.CONSISTENCY, rule.consistency(), Consistency.LOCAL_FIRST);
        set(Field.COST, rule.cost(), 1L);
        set(Field.COUNT, rule.count(), Count.ALL);
        set(Field.QUEUE, rule.queue(), "");
        set(Field.BAN, rule.ban(), "");
        set(Field.FALLBACK, rule.fallback(), "");
        set(Field.MODE, rule.mode(), Mode.ENFORCE);
        set(Field.EXEMPT_KEYS, List.of(rule.exempt().keys()), List.of());
        set(Field.EXEMPT_RANGES, List.of(rule.exempt().ranges()), List.of());
    }

    private void choices(RateLimit rule) {
        if (rule.onFailure().length > 1) {
            throw spec.problem(Field.ON_FAILURE, "takes one value");
        }
        if (rule.onFailure().length == 1) {
            spec = spec.with(Field.ON_FAILURE, rule.onFailure()[0]);
        }
        if (spec.has(Field.COST) && !rule.costFunction().isEmpty()) {
            throw spec.problem(Field.COST, "give cost or costFunction, not both");
        }
        set(Field.COST, rule.costFunction(), "");
    }

    private void overrides(RateLimit.For[] overrides) {
        Map<String, Long> keys = new LinkedHashMap<>();
        Map<String, Long> plans = new LinkedHashMap<>();
        for (RateLimit.For override : overrides) {
            boolean byKey = !override.key().isEmpty();
            Field field = byKey ? Field.KEY_LIMITS : Field.PLAN_LIMITS;
            if (byKey != override.plan().isEmpty()) {
                throw spec.problem(field, "each @For needs either a key or a plan");
            }
            String name = override.key() + override.plan();
            if ((byKey ? keys : plans).put(name, override.limit()) != null) {
                throw spec.problem(field, Words.quote(name) + " is given twice");
            }
        }
        set(Field.KEY_LIMITS, keys, Map.of());
        set(Field.PLAN_LIMITS, plans, Map.of());
    }

    private void set(Field field, Object value, Object unset) {
        if (!value.equals(unset)) {
            spec = spec.with(field, value);
        }
    }
}
