package dev.headgate.redis;

import dev.headgate.rule.ConfigException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Redis URI with its credentials set apart. Redisson is handed only {@code server}, because it prints the
 * addresses that it is given, and reads a plus sign in a password as a space.
 */
record RedisAddress(
        String server, @Nullable String username, @Nullable String password, int database) {
    static final int REDIS_PORT = 6379;
    static final int SENTINEL_PORT = 26379;

    private static final Pattern PORT = Pattern.compile(":\\d+$");

    /** Reads {@code [scheme://][[user:]password@]host[:port][/database]}; {@code field} names it in errors. */
    static RedisAddress parse(String field, String text, int defaultPort) {
        try {
            var uri = new URI(text.contains("://") ? text : "redis://" + text);
            // Not getHost(), which refuses the underscores of container names.
            String authority = uri.getAuthority();
            if (authority != null) {
                int at = authority.lastIndexOf('@');
                int colon = authority.substring(0, at + 1).indexOf(':');
                String host = authority.substring(at + 1);
                String port = PORT.matcher(host).find() ? "" : ":" + defaultPort;
                return new RedisAddress(
                        uri.getScheme().toLowerCase(Locale.ROOT) + "://" + host + port,
                        colon > 0 ? authority.substring(0, colon) : null,
                        at > colon + 1 ? authority.substring(colon + 1, at) : null,
                        uri.getPath().length() > 1
                                ? Integer.parseUnsignedInt(uri.getPath().substring(1))
                                : 0);
            }
        } catch (URISyntaxException | NumberFormatException e) {
            // Reported below without the cause, whose message quotes the password.
        }
        throw new ConfigException("redis." + field + ": expected redis://[user:password@]host[:port][/database],"
                + " with special characters in the password percent-encoded");
    }

    @Override
    public String toString() {
        return server;
    }
}
