package dev.headgate.server;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.decision.LimitEvent;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;

/** Prints the events of some kinds, each as one line of JSON. */
final class EventLines implements Consumer<LimitEvent> {
    static final String KINDS = "rejected, shadow-rejected, banned, threshold-reached";

    /** In ASCII, so that a key arrives whole whatever the locale. */
    private static final ObjectWriter JSON = new ObjectMapper().writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private final List<String> wanted;
    private final PrintWriter out;

    EventLines(List<String> kinds, PrintWriter out) {
        this.out = out;
        try {
            this.wanted = kinds.stream()
                    .map(kind -> Words.oneOf(kind.strip(), List.of(KINDS.split(", ")), "event"))
                    .toList();
        } catch (SyntaxException e) {
            throw new Failure(Failure.INVALID, "--events: " + e.getMessage());
        }
    }

    @Override
    public void accept(LimitEvent event) {
        ObjectNode line = describe(event);
        if (wanted.contains(line.path("event").asText())) {
            try {
                out.println(JSON.writeValueAsString(line));
            } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
            }
            out.flush();
        }
    }

    /** The server has no fallbacks. */
    private static ObjectNode describe(LimitEvent event) {
        if (event instanceof LimitEvent.Rejected it) {
            return begin("rejected", it, it.key())
                    .put("outcome", Words.of(it.outcome()))
                    .put("retryAfterMillis", it.retryAfter().toMillis());
        }
        if (event instanceof LimitEvent.Banned it) {
            return begin("banned", it, it.key()).put("millis", it.length().toMillis());
        }
        if (event instanceof LimitEvent.ThresholdReached it) {
            return begin("threshold-reached", it, it.key())
                    .put("percent", it.percent())
                    .put("used", it.used())
                    .put("limit", it.limit())
                    .put("periodEnd", it.periodEnd().toString());
        }
        return event instanceof LimitEvent.ShadowRejected it
                ? begin("shadow-rejected", it, it.key())
                : JsonNodeFactory.instance.objectNode();
    }

    private static ObjectNode begin(String kind, LimitEvent event, String key) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("event", kind)
                .put("time", event.time().toString())
                .put("rule", event.rule())
                .put("key", key);
    }
}
