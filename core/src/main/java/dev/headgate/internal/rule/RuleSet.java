package dev.headgate.internal.rule;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rules in force at one moment. Immutable: a change makes a new set, so identity tells whether a cache is stale. */
public final class RuleSet {
    private final Map<String, ResolvedRule> byName;
    private final List<ResolvedRule> all;

    public RuleSet(Map<String, ResolvedRule> rules) {
        this.byName = new HashMap<>(rules);
        this.all = List.copyOf(rules.values());
    }

    public @Nullable ResolvedRule named(String name) {
        return byName.get(name);
    }

    /** Every rule, without the second rules that pace compiles to. */
    public List<ResolvedRule> all() {
        return all;
    }
}
