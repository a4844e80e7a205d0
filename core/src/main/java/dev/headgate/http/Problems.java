package dev.headgate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import java.util.List;

/** The problem+json bodies (RFC 9457) of one rule's rejections. They hold nothing that a client sent. */
final class Problems {
    static final String CONTENT_TYPE = "application/problem+json";

    private static final String TYPES = "https://iana.org/assignments/http-problem-types#";

    private final byte[] limited;
    private final byte[] unavailable;
    private final byte[] missingKey;

    /** @param needs where the parts of the rule's key come from, in words */
    Problems(Rule rule, List<String> needs) {
        String violated = ",\"violated-policies\":[" + quote(rule.name()) + "]";
        limited = body(Outcome.LIMITED, TYPES + "quota-exceeded", "Too Many Requests", violated);
        unavailable = body(Outcome.UNAVAILABLE, TYPES + "temporary-reduced-capacity", "Service Unavailable", violated);
        String detail = "The rate limit '" + rule.name() + "' needs " + String.join(" and ", needs) + ".";
        missingKey = body(Outcome.MISSING_KEY, "about:blank", "Bad Request", ",\"detail\":" + quote(detail));
    }

    static int status(Outcome outcome) {
        return switch (outcome) {
            case UNAVAILABLE -> 503;
            case MISSING_KEY -> 400;
            default -> 429;
        };
    }

    byte[] body(Outcome outcome) {
        return switch (outcome) {
            case UNAVAILABLE -> unavailable;
            case MISSING_KEY -> missingKey;
            default -> limited;
        };
    }

    /** A string in JSON and, for printable ASCII, in a structured header alike. */
    static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", " ") + '"';
    }

    private static byte[] body(Outcome outcome, String type, String title, String members) {
        return ("{\"type\":" + quote(type) + ",\"title\":" + quote(title) + ",\"status\":" + status(outcome) + members
                        + "}")
                .getBytes(UTF_8);
    }
}
