package dev.headgate.redis;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * A Redis URI with its credentials set apart. Redisson is handed only {@code server}, because it prints the
 * addresses that it is given, and reads a plus sign in a password as a space.
 */
record RedisAddress(
        String server, @Nullable String username, @Nullable String password, int database) {
    /** Splits {@code scheme://[[user:]password@]host:port[/database]}, which the settings have already checked. */
    static RedisAddress parse(String text) {
        var uri = URI.create(text);
        // Not getHost(), which refuses the underscores of container names.
        String authority = uri.getAuthority();
        int at = authority.lastIndexOf('@');
        int colon = authority.substring(0, at + 1).indexOf(':');
        return new RedisAddress(
                uri.getScheme() + "://" + authority.substring(at + 1),
                colon > 0 ? authority.substring(0, colon) : null,
                at > colon + 1 ? authority.substring(colon + 1, at) : null,
                uri.getPath().isEmpty() ? 0 : Integer.parseInt(uri.getPath().substring(1)));
    }

    @Override
    public String toString() {
        return server;
    }
}
