package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Compiles {@code pace} to a second rule: a short sliding window with its proportion of each limit. */
final class Pacing {
    static final String SUFFIX = ":pace";

    private Pacing() {}

    static RuleSpec secondRule(RuleSpec spec, Terms terms) {
        return spec.with(Field.NAME, RuleNames.fit(terms.name(), SUFFIX))
                .with(Field.LIMIT, share(terms.limit(), terms))
                .with(Field.PER, terms.pace())
                .with(Field.ALGORITHM, Algorithm.SLIDING_WINDOW)
                .with(Field.KEY_LIMITS, shares(terms.keyLimits(), terms))
                .with(Field.PLAN_LIMITS, shares(terms.planLimits(), terms))
                .with(Field.BURST, "off")
                .with(Field.PACE, Duration.ZERO)
                // Going too fast for a moment is no breach of the limit.
                .with(Field.BAN, Duration.ZERO);
    }

    static long share(long limit, Terms terms) {
        return BigDecimal.valueOf(limit)
                .multiply(BigDecimal.valueOf(terms.pace().toMillis()))
                .divide(BigDecimal.valueOf(terms.per().toMillis()), RoundingMode.CEILING)
                .longValueExact();
    }

    /** Rounding must not take a limit that admits the rule's cost below that cost. */
    private static Map<String, Long> shares(Map<String, Long> limits, Terms terms) {
        Map<String, Long> shares = new LinkedHashMap<>();
        limits.forEach((key, limit) -> shares.put(key, Math.max(share(limit, terms), Math.min(limit, terms.cost()))));
        return shares;
    }
}
