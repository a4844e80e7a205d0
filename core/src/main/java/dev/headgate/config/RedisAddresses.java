package dev.headgate.config;

import dev.headgate.internal.config.Checks;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** Checks Redis addresses. They may hold a password, so no message repeats one. */
final class RedisAddresses {
    private static final int DEFAULT_PORT = 6379;
    private static final int SENTINEL_PORT = 26379;

    private RedisAddresses() {}

    /** The address with a lower-case scheme and a port. */
    static String check(String field, String typed) {
        URI uri = parse(field, Words.trim(typed));
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        String authority = uri.getRawAuthority();
        if (authority == null || !(scheme.equals("redis") || scheme.equals("rediss"))) {
            throw unreadable(field);
        }
        // URI knows no host with an underscore, which container names often have.
        String server = authority.substring(authority.lastIndexOf('@') + 1);
        if (!server.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?")
                || !uri.getRawPath().matches("/?|/\\d{1,5}")
                || uri.getRawQuery() != null
                || uri.getRawFragment() != null) {
            throw unreadable(field);
        }
        boolean hasPort = server.matches(".*:\\d+");
        if (hasPort) {
            int port = Integer.parseInt(server.substring(server.lastIndexOf(':') + 1));
            Checks.require(port >= 1 && port <= 65_535, field, "the port must be between 1 and 65535");
        }
        String database = uri.getRawPath().equals("/") ? "" : uri.getRawPath();
        int usualPort = field.equals("sentinels") ? SENTINEL_PORT : DEFAULT_PORT;
        return scheme + "://" + authority + (hasPort ? "" : ":" + usualPort) + database;
    }

    static String withoutCredentials(String address) {
        return address.replaceFirst("//.*@", "//");
    }

    @SuppressWarnings("UnusedException") // Its message quotes the address.
    private static URI parse(String field, String text) {
        try {
            return new URI(text);
        } catch (URISyntaxException e) {
            throw unreadable(field);
        }
    }

    private static ConfigException unreadable(String field) {
        return new ConfigException(field + ": is not a Redis address; write redis://host:port, or rediss:// for TLS."
                + " A password with special characters goes in the field 'password', or is %-escaped");
    }
}
