package dev.headgate.admin;

import static java.util.Locale.ROOT;

import dev.headgate.Operations;
import dev.headgate.fleet.Overview;
import dev.headgate.fleet.Overview.RejectedKey;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The latest rejections that a search has found, and why they are only this node's, if so. */
record RejectionPage(@Nullable String problem, List<RejectedKey> rejections) {
    /** Finds those whose key is like the text, or whose rule, region or cause contains it. */
    static RejectionPage of(Operations operations, String text) {
        String wanted = text.strip().toLowerCase(ROOT);
        BiPredicate<String, String> keys = operations.keysLike(text.strip());
        Overview fleet = operations.overview(one -> keys.test(one.rule(), one.key())
                || Stream.of(one.rule(), one.region(), cause(one), cause(one).replace('-', ' '))
                        .anyMatch(field -> field.toLowerCase(ROOT).contains(wanted)));
        return new RejectionPage(fleet.problem(), fleet.rejections());
    }

    /** As the dashboard names it. */
    private static String cause(RejectedKey rejection) {
        return rejection.cause().equals("banned") && rejection.limit() == 0 ? "blocked" : rejection.cause();
    }
}
