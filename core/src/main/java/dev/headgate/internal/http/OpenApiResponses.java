package dev.headgate.internal.http;

import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.config.Settings;
import dev.headgate.decision.Outcome;
import dev.headgate.internal.http.OpenApiOperation.ValueType;
import dev.headgate.internal.rule.ResolvedRule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds to an operation what its rules can answer, and changes nothing that is there. It names no rule and no figure,
 * since those change while a document is kept.
 */
final class OpenApiResponses {
    private static final Map<String, ValueType> HEADERS = Map.ofEntries(
            Map.entry(Replies.RETRY_AFTER, new ValueType("integer", "Seconds to wait before a retry.")),
            Map.entry("RateLimit", new ValueType("string", "What is left of the tightest limit (r), for t seconds.")),
            Map.entry("RateLimit-Policy", new ValueType("string", "The limits that apply: q in every w seconds.")),
            Map.entry("X-RateLimit-Limit", new ValueType("integer", "The tightest limit that applies.")),
            Map.entry("X-RateLimit-Remaining", new ValueType("integer", "What is left of that limit.")),
            Map.entry("X-RateLimit-Reset", new ValueType("integer", "Seconds until that limit resets.")));

    private final List<String> quotaHeaders;
    private final boolean inFleet;
    private final boolean customized;

    OpenApiResponses(Settings settings, Extensions extensions) {
        this.quotaHeaders =
                new ArrayList<>(List.of(QuotaHeaders.exposed(settings.headers()).split(", ")));
        this.quotaHeaders.remove(Replies.RETRY_AFTER);
        this.inFleet = settings.redis() != null;
        this.customized = extensions.rejection != null;
    }

    void describe(List<ResolvedRule> rules, OpenApiOperation operation) {
        List<ResolvedRule> enforced = rules.stream()
                .flatMap(rule -> rule.versions().stream())
                .filter(rule -> rule.mode() == Mode.ENFORCE)
                .toList();
        refusal(operation, enforced, Outcome.MISSING_KEY, "The request lacks a value that a rate limit needs.");
        refusal(operation, enforced, Outcome.LIMITED, "A rate limit is used up.");
        refusal(operation, enforced, Outcome.UNAVAILABLE, "The service is overloaded, or cannot check a rate limit.");
        if (enforced.stream().anyMatch(rule -> !rule.adapts())) {
            // Payara lists a method's usual answer as the default.
            boolean listsSuccess = operation.statuses().stream().anyMatch(status -> status.startsWith("2"));
            operation.statuses().stream()
                    .filter(status -> status.matches(listsSuccess ? "2..|429" : "default|429"))
                    .toList()
                    .forEach(status -> addHeaders(operation, status, quotaHeaders));
        }
    }

    private void refusal(OpenApiOperation operation, List<ResolvedRule> rules, Outcome outcome, String description) {
        List<ResolvedRule> causes =
                rules.stream().filter(rule -> canGive(rule, outcome)).toList();
        if (causes.isEmpty()) {
            return;
        }
        String status = Integer.toString(Problems.status(outcome));
        if (!operation.statuses().contains(status)) {
            operation.addResponse(status, description, bodies(causes, outcome));
        }
        if (outcome != Outcome.MISSING_KEY) {
            addHeaders(operation, status, List.of(Replies.RETRY_AFTER));
        }
    }

    private boolean canGive(ResolvedRule rule, Outcome outcome) {
        if (outcome == Outcome.MISSING_KEY) {
            return rule.whenMissing() == WhenMissing.REJECT && !rule.by().isEmpty();
        }
        // Only the application knows what its fallback answers.
        if (rule.fallback() != null) {
            return false;
        }
        boolean sheds = rule.adapts() && rule.limit() > 0;
        boolean denies = inFleet && rule.scope() == Scope.GLOBAL && rule.onFailure() == OnFailure.DENY;
        return outcome == Outcome.LIMITED
                ? !sheds
                : sheds || denies || !rule.queue().isZero();
    }

    private Map<String, @Nullable ValueType> bodies(List<ResolvedRule> causes, Outcome outcome) {
        Map<String, @Nullable ValueType> bodies = new LinkedHashMap<>();
        for (ResolvedRule rule : causes) {
            if (Replies.hasOwn(rule, outcome)) {
                bodies.putIfAbsent(rule.reply().getOrDefault("contentType", "text/plain"), null);
            } else if (!customized) {
                bodies.put(Problems.MEDIA_TYPE, problem());
            }
        }
        return bodies;
    }

    private static ValueType problem() {
        Map<String, ValueType> members = new LinkedHashMap<>();
        members.put("type", new ValueType("string", "A URI for the kind of problem."));
        members.put("title", new ValueType("string", "The status in words."));
        members.put("status", new ValueType("integer", "The status."));
        members.put("detail", new ValueType("string", "Why a retry would not help, if it would not."));
        members.put("violated-policies", new ValueType("array", "The limit that refused the request."));
        return new ValueType("object", "Problem details (RFC 9457).", members);
    }

    private static void addHeaders(OpenApiOperation operation, String status, List<String> names) {
        Set<String> given = operation.headers(status);
        if (given != null) {
            names.stream()
                    .filter(name -> given.stream().noneMatch(name::equalsIgnoreCase))
                    .toList()
                    .forEach(name -> operation.addHeader(status, name, Objects.requireNonNull(HEADERS.get(name))));
        }
    }
}
