package dev.headgate.server.service;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.internal.syntax.Words;
import java.io.IOException;
import java.util.List;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** JSON bodies, in and out. */
final class JsonBodies {
    private static final int DEEPEST = 8;
    private static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private JsonBodies() {}

    static JsonNode parse(byte[] body) {
        try {
            return MAPPER.readTree(body);
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw Refused.malformed("The body is not JSON" + place + ": "
                    + e.getOriginalMessage().replaceFirst("(?s) \\((start marker|bound as).*|, from `.*`", ""));
        } catch (IOException e) {
            throw Refused.malformed("The body is not JSON: " + e.getMessage());
        }
    }

    /** Refuses all but an object whose members are among these, so that a misspelt cost is not taken for none. */
    static void requireObject(JsonNode node, List<String> members) {
        if (!node.isObject()) {
            throw Refused.malformed("Expected a JSON object with the members " + members);
        }
        node.fieldNames().forEachRemaining(name -> {
            if (!members.contains(name)) {
                throw Refused.malformed("Unknown member " + Words.quote(name) + Words.hint(name, members));
            }
        });
    }

    static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    static void send(Response response, int status, JsonNode body, Callback callback) {
        send(response, status, "application/json", body, callback);
    }

    /** Answers with problem+json, under the status given or one that stands in for it. */
    static void refuse(Response response, int status, Refused refused, Callback callback) {
        if (status == HttpStatus.UNAUTHORIZED_401) {
            response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        }
        ObjectNode problem = object().put("title", HttpStatus.getMessage(refused.status()))
                .put("status", refused.status())
                .put("detail", refused.getMessage());
        send(response, status, "application/problem+json", problem, callback);
    }

    private static void send(Response response, int status, String type, JsonNode body, Callback callback) {
        response.setStatus(status);
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, type).put(HttpHeader.CACHE_CONTROL, "no-store");
        Content.Sink.write(response, true, body + "\n", callback);
    }
}
