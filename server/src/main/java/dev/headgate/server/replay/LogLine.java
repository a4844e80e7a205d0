package dev.headgate.server.replay;

import dev.headgate.server.request.Described;
import dev.headgate.server.request.Target;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of an access log, as the request that it was.
 *
 * @param tail what follows the status: the size, and in the combined format quoted headers, read only if a rule asks
 */
record LogLine(
        String peer,
        @Nullable String principal,
        long epochSecond,
        String method,
        Target target,
        int status,
        String tail)
        implements Described {
    /** The combined format's two, and the one that nginx's own sample configuration adds. */
    static final List<String> HEADERS = List.of("referer", "user-agent", "x-forwarded-for");

    /** Whether the client is written with nothing but the characters of an address. */
    boolean hasAddress() {
        for (int i = 0; i < peer.length(); i++) {
            char c = peer.charAt(i);
            if (c != '.' && c != ':' && !HexFormat.isHexDigit(c)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable String header(String name) {
        int close = -1;
        for (int field = HEADERS.indexOf(name.toLowerCase(Locale.ROOT)); field >= 0; field--) {
            int open = tail.indexOf('"', close + 1);
            close = open < 0 ? -1 : LogFormat.closingQuote(tail, open + 1);
            if (close < 0) {
                break;
            }
            if (field == 0) {
                return LogFormat.value(tail.substring(open + 1, close));
            }
        }
        return null;
    }
}
