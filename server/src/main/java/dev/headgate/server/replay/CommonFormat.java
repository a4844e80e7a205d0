package dev.headgate.server.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.server.request.Target;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the common and the combined log format: {@code host ident user [time] "request" status size ...}. */
final class CommonFormat implements LogFormat {
    /** The combined format's two, and the one that nginx's own sample configuration adds. */
    private static final List<String> HEADERS = List.of("referer", "user-agent", "x-forwarded-for");

    private static final String BEFORE_REQUEST = "] \"";
    /** No client can forge this in a header: its quotes are escaped, and a space follows the one that closes it. */
    private static final Pattern TIME_AND_REQUEST = Pattern.compile(" \\[\\d\\d[\\w/:.+ -]{8,40}+] \"[^ ]");

    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([\"\\\\]))");
    private static final Pattern VIRTUAL_HOST = Pattern.compile("[^ :]++:\\d++ \\p{XDigit}*+[.:]");

    private final LogTimes times = new LogTimes();
    private boolean used;

    @Override
    public int endOfFirst(String line) {
        int request = line.indexOf(BEFORE_REQUEST) + 2;
        if (line.indexOf(BEFORE_REQUEST, request) < 0) {
            return line.length();
        }
        Matcher second = TIME_AND_REQUEST.matcher(line);
        if (!second.find(request)) {
            return line.length();
        }
        int end = closingQuote(line, request + 1);
        while (end >= 0 && line.indexOf('"', end + 1) < second.start() && line.indexOf('"', end + 1) >= 0) {
            end = closingQuote(line, line.indexOf('"', end + 1) + 1);
        }
        // After anything but a closing quote, such as the size, there is no telling where the second address starts.
        return end >= 0 && end < second.start() && line.charAt(end + 1) != ' ' ? end + 1 : second.start();
    }

    @Override
    public LogLine parse(String line) throws Unreadable {
        if (line.startsWith(" [")) {
            throw new Unreadable("its client has run into the line before; a newline is missing");
        }
        int hostStart = afterVirtualHost(line);
        int hostEnd = line.indexOf(' ', hostStart);
        int identEnd = line.indexOf(' ', hostEnd + 1);
        // From the request backwards, since a user's name may hold spaces and brackets, but no bare quote.
        int timeEnd = line.indexOf(BEFORE_REQUEST);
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
        String user = line.substring(identEnd + 1, userEnd);
        if (user.contains(" - ") || user.equals("- -")) {
            throw new Unreadable("cut off, and another line follows with no newline");
        }
        long nanos = times.read(line, userEnd + 2, timeEnd);
        int status = status(line, requestEnd + 2);
        String tail = line.substring(requestEnd + 5);
        used = true;
        return new LogLine(
                line.substring(hostStart, hostEnd),
                user(user),
                nanos,
                line.substring(request, methodEnd),
                target,
                status,
                name -> header(tail, name));
    }

    @Override
    public boolean hasHeader(String name) {
        return used && HEADERS.contains(name.toLowerCase(Locale.ROOT));
    }

    /** The tail follows the status: the size, and in the combined format quoted headers. */
    private static @Nullable String header(String tail, String name) {
        int close = -1;
        for (int field = HEADERS.indexOf(name.toLowerCase(Locale.ROOT)); field >= 0; field--) {
            int open = tail.indexOf('"', close + 1);
            close = open < 0 ? -1 : closingQuote(tail, open + 1);
            if (close < 0) {
                break;
            }
            if (field == 0) {
                return value(tail.substring(open + 1, close));
            }
        }
        return null;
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
    private static int closingQuote(String text, int from) {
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
    private static @Nullable String value(String field) {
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
