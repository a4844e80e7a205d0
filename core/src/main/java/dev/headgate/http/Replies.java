package dev.headgate.http;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Chooses the reply to a rejection: the rule's fallback, else the application's response, else problem+json. */
final class Replies {
    private static final System.Logger LOG = System.getLogger(Replies.class.getName());
    private static final String CONTENT_TYPE = "Content-Type";
    private static final String CACHE_CONTROL = "Cache-Control";
    private static final String NO_STORE = "no-store";
    private static final String RETRY_AFTER = "Retry-After";

    private final Extensions extensions;
    private final Sources sources;
    private final Map<String, Problems> problems = new ConcurrentHashMap<>();
    private final Set<String> reported = ConcurrentHashMap.newKeySet();

    Replies(Extensions extensions, Sources sources) {
        this.extensions = extensions;
        this.sources = sources;
    }

    Reply to(Request request, Decision decision) {
        Rule rule = Objects.requireNonNull(decision.rejectedBy());
        Outcome outcome = decision.outcome();
        Reply standard = standard(rule, decision);
        String fallback = outcome == Outcome.MISSING_KEY ? null : rule.fallback();
        Function<Rejection, Reply> custom = fallback != null ? extensions.fallback(fallback) : extensions.rejection();
        if (custom == null) {
            return standard;
        }
        try {
            Reply reply = custom.apply(new Rejection(request, rule, decision.retryAfter(), standard));
            reply = orElse(reply, CACHE_CONTROL, NO_STORE);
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
        Problems bodies = problems.get(rule.name());
        if (bodies == null) {
            bodies = new Problems(rule, sources.describe(rule));
            problems.put(rule.name(), bodies);
        }
        Outcome outcome = decision.outcome();
        String wait = Long.toString(QuotaHeaders.retrySeconds(decision.retryAfter()));
        Map<String, String> headers = outcome == Outcome.MISSING_KEY
                ? Map.of(CONTENT_TYPE, Problems.CONTENT_TYPE, CACHE_CONTROL, NO_STORE)
                : Map.of(CONTENT_TYPE, Problems.CONTENT_TYPE, CACHE_CONTROL, NO_STORE, RETRY_AFTER, wait);
        return new Reply(Problems.status(outcome), headers, bodies.body(outcome));
    }

    private static Reply orElse(Reply reply, String header, @Nullable String value) {
        return value == null || reply.headers().containsKey(header) ? reply : reply.withHeader(header, value);
    }
}
