package dev.headgate.http;

import dev.headgate.internal.syntax.PathPattern;
import dev.headgate.rule.Rule;
import org.jspecify.annotations.Nullable;

/**
 * A rule that applies to a request.
 *
 * @param pattern the path that made it apply, or null if an annotation did
 */
record Bound(Rule rule, @Nullable PathPattern pattern) {
    /** A rule runs before authentication if it is per address and needs nothing that is known only later. */
    Phase stage() {
        boolean early = rule.by().contains("ip")
                && rule.by().stream().allMatch(this::isKnownEarly)
                && rule.costFunction() == null
                && rule.planLimits().isEmpty();
        return early ? Phase.ADDRESS : Phase.MAIN;
    }

    private boolean isKnownEarly(String dimension) {
        return dimension.equals("ip")
                || dimension.equals("region")
                || (dimension.equals("endpoint") && pattern == null);
    }
}
