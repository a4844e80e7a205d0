package dev.headgate.internal.engine;

import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Window;
import java.util.List;

/** A rule with all that it expands to: a limiter for each side of a canary, and one more for each side's pace. */
public record CompiledRule(ResolvedRule rule, List<Limiter> limiters) {
    /** The names of the rule and of its pace. */
    public List<String> names() {
        return limiters.stream().map(limiter -> limiter.rule.name()).distinct().toList();
    }

    /** The windows of the rule's own versions. */
    public List<Window> windows() {
        return limiters.stream()
                .filter(limiter -> limiter.rule.name().equals(rule.name()))
                .map(limiter -> limiter.window)
                .distinct()
                .toList();
    }

    /** Notes that the rule, which is in shadow mode, could not read a request. */
    public void failed(Exception cause) {
        limiters.get(0).tally.failed(cause);
    }
}
