package dev.headgate.internal.engine;

import dev.headgate.internal.rule.ResolvedRule;
import java.util.List;

/** A rule with all that it expands to: a limiter for each side of a canary, and one more for each side's pace. */
public final class CompiledRule {
    final List<Limiter> limiters;
    private final ResolvedRule rule;

    CompiledRule(ResolvedRule rule, List<Limiter> limiters) {
        this.rule = rule;
        this.limiters = limiters;
    }

    public ResolvedRule rule() {
        return rule;
    }

    /** What it expands to. */
    public List<ResolvedRule> parts() {
        return limiters.stream().map(limiter -> limiter.rule).toList();
    }
}
