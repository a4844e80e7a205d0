package dev.headgate.server.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.headgate.annotations.By;
import dev.headgate.server.request.Target;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads JSON Lines: an object for each request. */
final class JsonFormat implements LogFormat {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern JOINT = Pattern.compile("}[ \u00ef\u00bb\u00bf]*+\\{");
    private static final Pattern STATUS = Pattern.compile("\\d{1,3}");
    private static final int DEEPEST = 6;
    private static final int MOST_NAMES = 1_000;

    private final JsonFields fields;
    private final LogTimes times = new LogTimes();
    private final Set<String> seen = new HashSet<>();

    // A line that waits its turn keeps only its text, and is read again if a rule asks for a header.
    private String lastAsked = "";
    private Map<String, String> lastMembers = Map.of();

    JsonFormat(JsonFields fields) {
        this.fields = fields;
    }

    @Override
    public int endOfFirst(String line) {
        if (!JOINT.matcher(line).find()) {
            return line.length();
        }
        try (JsonParser parser = JSON.createParser(line)) {
            parser.nextToken();
            return (int) parser.skipChildren().currentTokenLocation().getCharOffset() + 1;
        } catch (IOException e) {
            return line.length();
        }
    }

    @Override
    public LogLine parse(String line) throws Unreadable {
        Map<String, String> members = members(line);
        if (members == null) {
            throw new Unreadable("not one whole JSON object");
        }
        if (seen.size() < MOST_NAMES) {
            seen.addAll(members.keySet());
        }
        String time = required(members, JsonFields.TIME);
        String request = find(members, JsonFields.REQUEST);
        boolean whole = request != null && (fields.isNamed(JsonFields.REQUEST) || !fields.isNamed(By.URL));
        String[] words = whole ? Objects.requireNonNull(request).split(" ", 3) : new String[0];
        String url = words.length > 1 ? words[1] : required(members, By.URL);
        Target target = Target.parse(new String(url.getBytes(UTF_8), ISO_8859_1));
        if (target == null) {
            throw new Unreadable("the target is no path");
        }
        String status = required(members, JsonFields.STATUS);
        if (!STATUS.matcher(status).matches()) {
            throw new Unreadable("the status is no number");
        }
        return new LogLine(
                Objects.requireNonNullElse(find(members, By.IP), ""),
                find(members, By.USER),
                times.read(time, 0, time.length()),
                words.length > 1 ? words[0] : required(members, JsonFields.METHOD),
                target,
                Integer.parseInt(status),
                name -> header(line, name));
    }

    @Override
    public boolean hasHeader(String name) {
        return fields.names(By.HEADER + name).stream().anyMatch(seen::contains);
    }

    private @Nullable String header(String line, String name) {
        if (!hasHeader(name)) {
            return null;
        }
        if (!line.equals(lastAsked)) {
            lastAsked = line;
            lastMembers = Objects.requireNonNull(members(line));
        }
        return find(lastMembers, By.HEADER + name);
    }

    private String required(Map<String, String> members, String field) throws Unreadable {
        String value = find(members, field);
        if (value == null) {
            throw new Unreadable("no " + field + "; name its member with --field " + field + "=NAME");
        }
        return value;
    }

    private @Nullable String find(Map<String, String> members, String field) {
        List<String> names = fields.names(field);
        return names.stream()
                .map(members::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** The values by their dotted names in lower case, and of a list its first; null unless the line is one object. */
    private static @Nullable Map<String, String> members(String line) {
        try (JsonParser parser = JSON.createParser(new String(line.getBytes(ISO_8859_1), UTF_8))) {
            Map<String, String> members = new HashMap<>();
            parser.nextToken();
            flatten(parser, "", 0, members);
            return parser.nextToken() == null ? members : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static void flatten(JsonParser parser, String name, int depth, Map<String, String> members)
            throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isScalarValue()) {
            String value = parser.getText();
            if (token != JsonToken.VALUE_NULL && !value.isEmpty() && !value.equals("-")) {
                members.putIfAbsent(name, value);
            }
        } else if (depth == DEEPEST) {
            parser.skipChildren();
        } else {
            while (!parser.nextValue().isStructEnd()) {
                String inner = token == JsonToken.START_ARRAY
                        ? name
                        : (depth == 0 ? "" : name + ".") + parser.currentName().toLowerCase(Locale.ROOT);
                flatten(parser, inner, depth + 1, members);
            }
        }
    }
}
