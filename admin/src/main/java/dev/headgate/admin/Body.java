package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's flat JSON object. A misspelt or repeated field is refused, since it could turn a canary into a release. */
final class Body {
    /** The one field that is a list. */
    static final String RANGES = "ranges";

    private static final int LARGEST_BYTES = 256 * 1024;
    private static final Pattern JSON = Pattern.compile("(?i)application/json\\s*(;.*)?");

    private final Map<String, @Nullable String> fields = new HashMap<>();
    private @Nullable List<String> ranges;

    Body(HttpServletRequest request, String... known) {
        // No form can send this type, and no script of another origin without a preflight, which is never granted.
        if (!JSON.matcher(String.valueOf(request.getContentType())).matches()) {
            throw new Problem(415, "Send the body as Content-Type: application/json");
        }
        try (var json = new JsonReader(new StringReader(textOf(request)))) {
            json.beginObject();
            while (json.hasNext()) {
                add(json.nextName(), json, List.of(known));
            }
            json.endObject();
            if (json.peek() != JsonToken.END_DOCUMENT) {
                throw new IOException("more follows the object");
            }
        } catch (IOException | IllegalStateException e) {
            throw new Problem(400, "The body must be one JSON object, in UTF-8");
        }
    }

    private static String textOf(HttpServletRequest request) throws IOException {
        if (request.getContentLengthLong() <= LARGEST_BYTES) {
            byte[] bytes = request.getInputStream().readNBytes(LARGEST_BYTES + 1);
            if (bytes.length <= LARGEST_BYTES) {
                return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            }
        }
        throw new Problem(413, "The body is larger than the limit of 256 KiB");
    }

    private void add(String name, JsonReader json, List<String> known) throws IOException {
        if (!known.contains(name)) {
            throw new Problem(400, Words.quote(name) + " is not a field of this request" + Words.hint(name, known));
        }
        if (fields.containsKey(name)) {
            throw new Problem(400, name + ": is given twice");
        }
        if (name.equals(RANGES) && json.peek() != JsonToken.NULL) {
            ranges = texts(name, json);
            fields.put(name, null);
            return;
        }
        if (json.peek() == JsonToken.BEGIN_ARRAY || json.peek() == JsonToken.BEGIN_OBJECT) {
            throw new Problem(400, name + ": must be a single value");
        }
        fields.put(
                name,
                switch (json.peek()) {
                    case BOOLEAN -> String.valueOf(json.nextBoolean());
                    case NULL -> {
                        json.nextNull();
                        yield null;
                    }
                    default -> json.nextString();
                });
    }

    private static List<String> texts(String name, JsonReader json) throws IOException {
        List<String> texts = new ArrayList<>();
        try {
            json.beginArray();
            while (json.hasNext()) {
                texts.add(json.nextString());
            }
        } catch (IllegalStateException e) {
            throw new Problem(400, name + ": must be a list of texts");
        }
        json.endArray();
        return texts;
    }

    @Nullable
    List<String> optionalRanges() {
        return ranges;
    }

    Duration duration(String name) {
        try {
            return Durations.parse(text(name));
        } catch (SyntaxException e) {
            throw new Problem(400, name + ": " + e.getMessage());
        }
    }

    String text(String name) {
        return required(name, optionalText(name));
    }

    long number(String name) {
        return required(name, optionalNumber(name));
    }

    @Nullable
    Long optionalNumber(String name) {
        String text = optionalText(name);
        return text == null ? null : number(name, text, 0, Long.MAX_VALUE - 1);
    }

    int percent(String name) {
        String text = optionalText(name);
        return text == null ? 100 : (int) number(name, text, 1, 100);
    }

    @Nullable
    Instant optionalTime(String name) {
        String text = optionalText(name);
        try {
            OffsetDateTime time = text == null ? null : OffsetDateTime.parse(text);
            if (time != null && (time.getYear() < 0 || time.getYear() > 9999)) {
                throw new Problem(400, name + ": the year must have four digits");
            }
            return time == null ? null : time.toInstant();
        } catch (DateTimeParseException e) {
            throw new Problem(400, name + ": write a time with its zone, such as 2030-01-31T09:00:00Z");
        }
    }

    static long number(String name, String text, long least, long most) {
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw new Problem(
                    400,
                    name + ": must be a whole number from " + least
                            + (most < Integer.MAX_VALUE ? " to " + most : " up"));
        }
        return Long.parseLong(text);
    }

    @Nullable
    String optionalText(String name) {
        return fields.get(name);
    }

    private static <T> T required(String name, @Nullable T value) {
        if (value == null) {
            throw new Problem(400, name + ": is required");
        }
        return value;
    }
}
