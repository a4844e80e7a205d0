package dev.headgate.internal.http;

import dev.headgate.config.HeaderStyle;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Rejection;
import dev.headgate.http.Reply;
import dev.headgate.http.Request;
import dev.headgate.internal.engine.Events;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.rule.Rule;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the reply to a rejection: the rule's fallback or reply, else the application's response, else problem+json. */
final class Replies {
    private static final System.Logger LOG = System.getLogger(Replies.class.getName());
    static final String RETRY_AFTER = "Retry-After";

    private record Reason(String rule, Outcome outcome, Map<String, String> reply) {}

    private final Extensions extensions;
    private final Sources sources;
    private final HeaderStyle style;
    private final Events events;
    private final Map<Reason, Reply> problems = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    Replies(Extensions extensions, Sources sources, HeaderStyle style, Events events) {
        this.events = events;
        this.style = style;
        this.extensions = extensions;
        this.sources = sources;
    }

    /** A script of another origin may read when to retry. That grants no origin any access. */
    Reply to(Request request, Decision decision) {
        Reply reply = choose(request, decision);
        if (request.header("Origin") == null) {
            return reply;
        }
        String own = reply.headers().get(Reply.EXPOSE_HEADERS);
        return reply.withHeader(Reply.EXPOSE_HEADERS, (own == null ? "" : own + ", ") + QuotaHeaders.exposed(style));
    }

    private Reply choose(Request request, Decision decision) {
        Rule rule = Objects.requireNonNull(decision.rejectedBy());
        Outcome outcome = decision.outcome();
        Reply standard = standard(rule, decision);
        String fallback = outcome == Outcome.MISSING_KEY ? null : rule.fallback();
        Function<Rejection, Reply> custom = fallback != null
                ? extensions.fallbacks.get(fallback)
                : hasOwn(rule, outcome) ? null : extensions.rejection;
        if (custom == null) {
            return standard;
        }
        try {
            Reply reply = custom.apply(new Rejection(request, rule, decision.retryAfter(), standard));
            reply = orElse(reply, Problems.CACHE_CONTROL, Problems.NO_STORE);
            if (fallback != null && events.anyListener()) {
                events.fellBack(rule.name(), fallback, request.path());
            }
            return reply.status() < 400
                    ? reply
                    : orElse(reply, RETRY_AFTER, standard.headers().get(RETRY_AFTER));
        } catch (RuntimeException e) {
            // Rejections come in floods, so only the first failure is a warning.
            Level level = reported.add(rule.name()) ? Level.WARNING : Level.DEBUG;
            LOG.log(level, "The custom reply for rule '" + rule.name() + "' failed; sending the standard one", e);
            return standard;
        }
    }

    private Reply standard(Rule rule, Decision decision) {
        Reply reply = problems.computeIfAbsent(
                new Reason(rule.name(), decision.outcome(), rule.reply()),
                reason -> hasOwn(rule, reason.outcome)
                        ? own(rule.reply(), reason.outcome)
                        : Problems.reply(reason.rule, reason.outcome, sources.describe(rule)));
        return orElse(reply, RETRY_AFTER, QuotaHeaders.retryAfter(decision));
    }

    static boolean hasOwn(Rule rule, Outcome outcome) {
        boolean overload =
                outcome == Outcome.UNAVAILABLE && ResolvedRule.of(rule).adapts();
        return (outcome == Outcome.LIMITED || overload) && !rule.reply().isEmpty();
    }

    private static Reply own(Map<String, String> written, Outcome outcome) {
        String type = written.getOrDefault("contentType", "");
        String charset = type.startsWith("text/") && !type.contains(";") ? "; charset=utf-8" : "";
        return Reply.of(Problems.status(outcome), type + charset, written.getOrDefault("body", ""))
                .withHeader(Problems.CACHE_CONTROL, Problems.NO_STORE);
    }

    private static Reply orElse(Reply reply, String header, @Nullable String value) {
        return value == null || reply.headers().containsKey(header) ? reply : reply.withHeader(header, value);
    }
}
