package dev.headgate.internal.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.internal.window.Arithmetic;
import dev.headgate.internal.window.Periods;
import dev.headgate.rule.Rule;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Compiles {@code pace} to a second rule: a short sliding window with its proportion of each limit. */
public final class Pacing {
    static final String SUFFIX = ":pace";

    private Pacing() {}

    static RuleSpec secondRule(ResolvedRule rule) {
        return rule.spec()
                .with(Field.NAME, RuleNames.fit(rule.name(), SUFFIX))
                .with(Field.LIMIT, share(rule.limit(), rule))
                .with(Field.PER, spanOf(rule))
                .with(Field.CALENDAR, "off")
                .with(Field.ANCHOR, "off")
                .with(Field.ALGORITHM, Algorithm.SLIDING_WINDOW)
                .with(Field.KEY_LIMITS, shares(rule.keyLimits(), rule))
                .with(Field.PLAN_LIMITS, shares(rule.planLimits(), rule))
                .with(Field.BURST, "off")
                .with(Field.THRESHOLDS, List.of())
                .with(Field.PACE, Duration.ZERO)
                // Going too fast for a moment is no breach of the limit.
                .with(Field.BAN, Duration.ZERO);
    }

    /** By the shortest period, so that a quota can be used up in February too. */
    static long share(long limit, Rule rule) {
        Periods periods = ResolvedRule.of(rule).rate().periods();
        Duration whole = periods == null ? rule.per() : periods.shortest();
        return Arithmetic.scale(limit, spanOf(rule).toMillis(), whole.toMillis() - 1, whole.toMillis());
    }

    private static Duration spanOf(Rule rule) {
        return Objects.requireNonNull(rule.pace());
    }

    /** Rounding must not take a limit that admits the rule's cost below that cost. */
    public static long ownShare(long limit, Rule rule) {
        return Math.max(share(limit, rule), Math.min(limit, rule.cost()));
    }

    private static Map<String, Long> shares(Map<String, Long> limits, Rule rule) {
        Map<String, Long> shares = new LinkedHashMap<>();
        limits.forEach((key, limit) -> shares.put(key, ownShare(limit, rule)));
        return shares;
    }
}
