package dev.headgate.server.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.internal.http.RequestPaths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request target as the backend will see it.
 *
 * @param path decoded, with dot segments resolved
 * @param query as it was sent
 */
public record Target(String path, @Nullable String query) {
    private static final Pattern ORIGIN = Pattern.compile("https?://[^/?#]*|\\*$", Pattern.CASE_INSENSITIVE);
    private static final Pattern CLIMB =
            Pattern.compile("%2f(\\.|%2e){2}(%2f|[/;?#]|$)|/(\\.|%2e){2}%2f", Pattern.CASE_INSENSITIVE);

    /** Reads a target whose characters are the bytes that were sent. Returns null if it is not one. */
    public static @Nullable Target parse(String sent) {
        String target = isAscii(sent) ? sent : new String(sent.getBytes(ISO_8859_1), UTF_8);
        if (!target.startsWith("/")) {
            Matcher origin = ORIGIN.matcher(target);
            if (!origin.lookingAt()) {
                return null;
            }
            target = target.substring(origin.end());
        }
        // Browsers send no fragment, but nginx passes one on, and backends drop it.
        int fragment = target.indexOf('#');
        target = fragment < 0 ? target : target.substring(0, fragment);
        int query = target.indexOf('?');
        return new Target(RequestPaths.normalise(target), query < 0 ? null : target.substring(query + 1));
    }

    /**
     * Whether the path is like {@code /api/search/a%2F..%2F..%2F..}: a search to a backend that splits it before it
     * decodes, and outside {@code /api} once it is resolved.
     */
    public static boolean climbsWithinASegment(String sent) {
        int query = sent.indexOf('?');
        int end = query < 0 ? sent.length() : query;
        return sent.lastIndexOf('%', end) >= 0
                && CLIMB.matcher(sent).region(0, end).find();
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }
}
