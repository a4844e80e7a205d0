package dev.headgate.internal.http;

import dev.headgate.annotations.By;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Dimensions;
import dev.headgate.internal.syntax.PathPattern;
import org.jspecify.annotations.Nullable;

/**
 * A rule that applies to a request.
 *
 * @param pattern the path that made it apply, or null if an annotation did
 */
record Bound(ResolvedRule rule, @Nullable PathPattern pattern) {
    /** A rule runs before authentication if it is per address, and no version of it needs what is known only later. */
    boolean byAddress() {
        return rule.by().stream().anyMatch(Dimensions::isAddress)
                && rule.by().stream().allMatch(this::isKnownEarly)
                && needsOnlyItsKey();
    }

    boolean needsOnlyItsKey() {
        return !rule.asksWhoTheUserIs()
                && !rule.ranks()
                && rule.versions().stream()
                        .allMatch(version -> version.costFunction() == null
                                && version.planLimits().isEmpty());
    }

    private boolean isKnownEarly(String dimension) {
        return Dimensions.isAddress(dimension)
                || dimension.equals(By.REGION)
                || (dimension.equals(By.ENDPOINT) && pattern == null);
    }
}
