package dev.headgate.internal.http;

import dev.headgate.internal.engine.CallEnd;
import dev.headgate.internal.rule.Conditions;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.syntax.Glob;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the application has answered a request.
 *
 * @param failed whether the request has failed whatever the status says
 */
record Answer(String method, int status, @Nullable String location, boolean failed) {
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

    CallEnd under(Rule rule) {
        List<Condition> failures = rule.failureWhen();
        if (ResolvedRule.of(rule).adapts()) {
            // Any client can ask for a method or a version that is not implemented.
            boolean broken = failures.isEmpty()
                    ? status >= 500 && status != 501 && status != 505
                    : failures.stream().anyMatch(this::meets);
            return broken ? CallEnd.FAILURE : CallEnd.GLANCE;
        }
        if (failed
                || (failures.isEmpty()
                        ? status >= 400 && status < 500
                        : failures.stream().anyMatch(this::meets))) {
            return CallEnd.FAILURE;
        }
        // Any other redirect only says where to send the request again.
        boolean handled = status < 300 || status == 302 || status == 303;
        return status >= 400
                ? CallEnd.NEITHER
                : handled && !SAFE_METHODS.contains(method) ? CallEnd.SUCCESS : CallEnd.GLANCE;
    }

    private boolean meets(Condition failure) {
        return failure.terms().entrySet().stream().allMatch(term -> {
            String value = term.getKey().equals(Conditions.STATUSES) ? String.valueOf(status) : location;
            return value != null
                    && term.getValue().stream().anyMatch(glob -> Glob.of(glob).matches(value));
        });
    }
}
