package dev.headgate.server.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.server.request.Target;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the common and the combined log format: {@code host ident user [time] "request" status size ...}. */
final class LogFormat {
    /** Why a line cannot be replayed. */
    static final class Unreadable extends Exception {
        Unreadable(String cause) {
            super(cause, null, false, false);
        }
    }

    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("dd/MMM/uuuu:HH:mm:ss Z")
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([\"\\\\]))");
    private static final Pattern VIRTUAL_HOST = Pattern.compile("[^ :]++:\\d++ \\p{XDigit}*+[.:]");
    /** Within these years, the time between two lines fits a long of nanoseconds. */
    private static final int FIRST_YEAR = 1990;

    private static final int LAST_YEAR = 2200;

    private String lastTime = "?";
    private long lastSecond;

    LogLine parse(String line) throws Unreadable {
        if (line.length() > LineReader.LONGEST) {
            throw new Unreadable("longer than " + LineReader.LONGEST + " bytes");
        }
        int hostStart = afterVirtualHost(line);
        int hostEnd = line.indexOf(' ', hostStart);
        int identEnd = line.indexOf(' ', hostEnd + 1);
        // From the request backwards, since a user's name may hold spaces and brackets, but no bare quote.
        int timeEnd = line.indexOf("] \"");
        int userEnd = line.lastIndexOf(" [", timeEnd);
        if (hostEnd <= 0 || identEnd < 0 || userEnd <= identEnd) {
            throw new Unreadable("not in the common or combined format");
        }
        int request = timeEnd + 3;
        int requestEnd = closingQuote(line, request);
        if (requestEnd < 0) {
            throw new Unreadable("cut off within the request");
        }
        int methodEnd = line.indexOf(' ', request);
        if (methodEnd <= request || methodEnd > requestEnd) {
            throw new Unreadable("no method and target");
        }
        int version = line.lastIndexOf(" HTTP/", requestEnd);
        Target target =
                Target.parse(unescape(line.substring(methodEnd + 1, version > methodEnd ? version : requestEnd)));
        if (target == null) {
            throw new Unreadable("the target is no path");
        }
        return new LogLine(
                line.substring(hostStart, hostEnd),
                user(line.substring(identEnd + 1, userEnd)),
                second(line, userEnd + 2, timeEnd),
                line.substring(request, methodEnd),
                target,
                status(line, requestEnd + 2),
                line.substring(requestEnd + 5));
    }

    /** Apache's vhost_combined puts {@code name:port} before the client. */
    private static int afterVirtualHost(String line) {
        int second = line.indexOf(' ') + 1;
        boolean shifted = second > 0
                && !line.startsWith("-", second)
                && VIRTUAL_HOST.matcher(line).lookingAt();
        return shifted ? second : 0;
    }

    /** Returns the index of the next quote that is not escaped, or -1. */
    static int closingQuote(String text, int from) {
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '"') {
                return at;
            }
            at += c == '\\' ? 1 : 0;
        }
        return -1;
    }

    /** A dash stands for no value. */
    static @Nullable String value(String field) {
        return field.equals("-") ? null : unescape(field);
    }

    private static @Nullable String user(String field) {
        String name = value(field);
        return name == null ? null : new String(name.getBytes(ISO_8859_1), UTF_8);
    }

    /** nginx writes {@code \x22} where Apache writes {@code \"}. */
    private static String unescape(String field) {
        if (field.indexOf('\\') < 0) {
            return field;
        }
        return ESCAPE.matcher(field)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
    }

    private long second(String line, int start, int end) throws Unreadable {
        if (end - start == lastTime.length() && line.startsWith(lastTime, start)) {
            return lastSecond;
        }
        String text = line.substring(start, end);
        OffsetDateTime time;
        try {
            time = OffsetDateTime.parse(text, TIME);
        } catch (DateTimeParseException e) {
            throw new Unreadable("the time is not like 31/Jan/2027:13:55:36 +0100");
        }
        if (time.getYear() < FIRST_YEAR || time.getYear() > LAST_YEAR) {
            throw new Unreadable("the year is not from " + FIRST_YEAR + " to " + LAST_YEAR);
        }
        lastTime = text;
        lastSecond = time.toEpochSecond();
        return lastSecond;
    }

    private static int status(String line, int start) throws Unreadable {
        try {
            if (line.startsWith(" ", start + 3)) {
                return Integer.parseUnsignedInt(line, start, start + 3, 10);
            }
        } catch (NumberFormatException e) {
            // Reported below.
        }
        throw new Unreadable("no status and size after the request");
    }
}
