package dev.headgate.internal.http;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a JSON Pointer (RFC 6901) names, where every parser would find the same. */
final class JsonField {
    /** A parser may take 1.0 and 1e0 for 1. */
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d*");

    private final List<String> steps;

    JsonField(String pointer) {
        steps = Stream.of(pointer.substring(1).split("/", -1))
                .map(step -> step.replace("~1", "/").replace("~0", "~"))
                .toList();
    }

    /** Returns a string, an integer or a boolean; null for anything else, and if the document is not strict JSON. */
    @Nullable
    String in(String document) {
        try (JsonReader json = new JsonReader(new StringReader(document))) {
            json.setStrictness(Strictness.STRICT);
            String value = find(json, 0);
            return json.peek() == JsonToken.END_DOCUMENT ? value : null;
        } catch (IOException malformed) {
            return null;
        }
    }

    private @Nullable String find(JsonReader json, int depth) throws IOException {
        JsonToken kind = json.peek();
        if (depth < steps.size() && kind == JsonToken.BEGIN_OBJECT) {
            return member(json, depth);
        } else if (depth < steps.size() && kind == JsonToken.BEGIN_ARRAY) {
            return element(json, depth);
        } else if (depth == steps.size() && kind == JsonToken.BOOLEAN) {
            return String.valueOf(json.nextBoolean());
        } else if (depth == steps.size() && (kind == JsonToken.STRING || kind == JsonToken.NUMBER)) {
            String text = json.nextString();
            return kind == JsonToken.STRING || INTEGER.matcher(text).matches() ? text : null;
        }
        json.skipValue();
        return null;
    }

    /** Parsers differ on which of two members wins, and on whether letter case tells them apart. */
    private @Nullable String member(JsonReader json, int depth) throws IOException {
        String value = null;
        int alike = 0;
        json.beginObject();
        while (json.hasNext()) {
            String name = json.nextName();
            alike += name.equalsIgnoreCase(steps.get(depth)) ? 1 : 0;
            if (name.equals(steps.get(depth))) {
                value = find(json, depth + 1);
            } else {
                json.skipValue();
            }
        }
        json.endObject();
        return alike == 1 ? value : null;
    }

    private @Nullable String element(JsonReader json, int depth) throws IOException {
        String value = null;
        json.beginArray();
        for (int i = 0; json.hasNext(); i++) {
            if (Integer.toString(i).equals(steps.get(depth))) {
                value = find(json, depth + 1);
            } else {
                json.skipValue();
            }
        }
        json.endArray();
        return value;
    }
}
