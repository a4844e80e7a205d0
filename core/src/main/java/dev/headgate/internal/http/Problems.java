package dev.headgate.internal.http;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.headgate.decision.Outcome;
import dev.headgate.http.Reply;
import java.util.List;

/** The standard replies to refusals, in problem+json (RFC 9457). They hold nothing that a client sent. */
final class Problems {
    static final String MEDIA_TYPE = "application/problem+json";
    static final String CACHE_CONTROL = "Cache-Control";
    static final String NO_STORE = "no-store";

    private static final String TYPES = "https://iana.org/assignments/http-problem-types#";

    private Problems() {}

    static int status(Outcome outcome) {
        return switch (outcome) {
            case ALLOWED -> 200;
            case MISSING_KEY -> 400;
            case LIMITED, TOO_COSTLY -> 429;
            case UNAVAILABLE -> 503;
        };
    }

    /** @param needs where the parts of the rule's key come from, in words */
    static Reply reply(String rule, Outcome outcome, List<String> needs) {
        int status = status(outcome);
        var body = new JsonObject();
        body.addProperty(
                "type",
                status == 400
                        ? "about:blank"
                        : TYPES + (status == 429 ? "quota-exceeded" : "temporary-reduced-capacity"));
        body.addProperty(
                "title", status == 400 ? "Bad Request" : status == 429 ? "Too Many Requests" : "Service Unavailable");
        body.addProperty("status", status);
        if (outcome == Outcome.MISSING_KEY) {
            body.addProperty("detail", "The rate limit '" + rule + "' needs " + String.join(" and ", needs) + ".");
        } else {
            var violated = new JsonArray();
            violated.add(rule);
            body.add("violated-policies", violated);
        }
        if (outcome == Outcome.TOO_COSTLY) {
            body.addProperty(
                    "detail",
                    "This request costs more than the rate limit '" + rule
                            + "' ever allows, so a retry cannot succeed.");
        }
        return Reply.of(status, MEDIA_TYPE, body.toString()).withHeader(CACHE_CONTROL, NO_STORE);
    }
}
