package dev.headgate.internal.engine;

import dev.headgate.rule.Cohort;
import dev.headgate.rule.Rule;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which keys a rule leaves alone, and what it allows each of the others. */
final class Allowances {
    /** For a key with no override. */
    final Allowance usual;

    /** Whether it takes a plan to make one key differ from another. */
    final boolean uniform;

    private final Map<Object, Allowance> byKey = new HashMap<>();
    private final Map<String, Allowance> byPlan = new HashMap<>();
    private final Set<Object> exempt;
    private final Cohort cohort;

    Allowances(Rule rule, KeyFormat format) {
        usual = Allowance.of(rule, rule.limit());
        rule.keyLimits().forEach((key, limit) -> byKey.put(format.written(key), Allowance.of(rule, limit)));
        rule.planLimits().forEach((plan, limit) -> byPlan.put(plan, Allowance.of(rule, limit)));
        exempt = rule.exemptKeys().stream().map(format::written).collect(Collectors.toSet());
        cohort = rule.cohort();
        uniform = byKey.isEmpty() && exempt.isEmpty() && cohort.percent() == 0;
    }

    boolean exempts(Object key) {
        return !uniform && (exempt.contains(key) || !cohort.includes(key.hashCode()));
    }

    Allowance of(Object key, @Nullable String plan) {
        Allowance own = uniform ? null : byKey.get(key);
        return own != null ? own : plan == null ? usual : byPlan.getOrDefault(plan, usual);
    }
}
