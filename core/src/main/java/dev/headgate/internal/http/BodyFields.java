package dev.headgate.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one request's body. A field is missing unless the handler is sure to read the same value, so that no
 * other spelling of an account name gets a counter of its own.
 */
public final class BodyFields {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final Pattern JSON = Pattern.compile("application/([\\w.+-]+\\+)?json");
    private static final Pattern UNICODE = Pattern.compile("charset=(\"?)utf-?8\\1");
    private static final Pattern ASCII = Pattern.compile("charset=(\"?)(us-ascii|iso-8859-1|windows-1252)\\1");

    private final ClientRequest request;
    private final String type;

    /** Whether the sender names a charset that agrees with UTF-8 only on ASCII. */
    private boolean asciiOnly;

    private boolean legible;
    private boolean asked;
    private byte @Nullable [] bytes;

    BodyFields(ClientRequest request) {
        this.request = request;
        List<String> lines = request.headers("Content-Type");
        String line = lines.isEmpty() ? "" : lines.get(0).toLowerCase(Locale.ROOT);
        type = mediaType(line);
        legible = lines.size() <= 1
                && request.headers("Content-Encoding").stream().allMatch("identity"::equalsIgnoreCase)
                && !isTooLong(request.header("Content-Length"));
        for (String parameter : line.split(";", -1)) {
            if (parameter.contains("charset")
                    && !UNICODE.matcher(parameter.strip()).matches()) {
                asciiOnly = true;
                legible &= ASCII.matcher(parameter.strip()).matches();
            }
        }
    }

    /** Whether a body of this Content-Type is a form. */
    public static boolean isForm(@Nullable String contentType) {
        return contentType != null && mediaType(contentType).equals(FORM);
    }

    /** Whether a body of this Content-Type may be asked for. */
    public static boolean mayHave(@Nullable String contentType) {
        return contentType != null
                && (isForm(contentType) || JSON.matcher(mediaType(contentType)).matches());
    }

    @Nullable
    String form(String name) {
        // A handler may take the query's value first, or last.
        if (!legible || !(type.equals(FORM) || type.isEmpty()) || request.query(name) != null) {
            return null;
        }
        byte[] form = type.isEmpty() ? new byte[0] : bytes();
        if (form == null) {
            return null;
        }
        if (form.length == 0) {
            List<String> parsed = request.parameters(name);
            return parsed.size() == 1 ? key(parsed.get(0)) : null;
        }
        byte[] wanted = name.getBytes(UTF_8);
        List<byte[]> values = new ArrayList<>(1);
        boolean sound = FormFields.read(form, (field, value) -> {
            if (Arrays.equals(field, wanted)) {
                values.add(value);
            }
        });
        return sound && values.size() == 1 ? key(text(values.get(0))) : null;
    }

    @Nullable
    String json(JsonField field) {
        byte[] body = legible && JSON.matcher(type).matches() ? bytes() : null;
        String document = body == null ? null : text(body);
        return document == null ? null : key(field.in(document));
    }

    private byte @Nullable [] bytes() {
        if (!asked) {
            asked = true;
            byte[] body = request.body();
            bytes = body == null || body.length > HeldBody.MOST_BYTES ? null : body;
        }
        return bytes;
    }

    /** Logins trim a name, of control characters too, and some stores cut it short at one. */
    private @Nullable String key(@Nullable String value) {
        String key = value == null ? null : value.trim().strip();
        return key == null || key.chars().anyMatch(c -> Character.isISOControl(c) || (asciiOnly && c > 127))
                ? null
                : key;
    }

    private static @Nullable String text(byte[] utf8) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
        } catch (CharacterCodingException malformed) {
            return null;
        }
    }

    private static String mediaType(String line) {
        return line.substring(0, ClientRequest.indexOf(';', line, 0, line.length()))
                .strip()
                .toLowerCase(Locale.ROOT);
    }

    private static boolean isTooLong(@Nullable String length) {
        try {
            return length != null && Long.parseLong(length.strip()) > HeldBody.MOST_BYTES;
        } catch (NumberFormatException malformed) {
            return true;
        }
    }
}
