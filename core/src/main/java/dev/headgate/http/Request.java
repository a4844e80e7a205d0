package dev.headgate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The request that an application's dimensions, cost functions and fallbacks read. Valid only during their call. */
public final class Request {
    private final Clients clients;
    private final String method;
    private RawRequest raw;
    private @Nullable String path;
    private @Nullable Address address;

    Request(RawRequest raw, Clients clients) {
        this.raw = raw;
        this.clients = clients;
        // Some runtimes serve "post" as POST, so rules must too.
        this.method = raw.method().toUpperCase(Locale.ROOT);
    }

    /** The method, in upper case. */
    public String method() {
        return method;
    }

    /** The decoded path within the application. */
    public String path() {
        if (path == null) {
            path = raw.path();
        }
        return path;
    }

    /** The first line of a header. */
    public @Nullable String header(String name) {
        return raw.header(name);
    }

    /** The first value of a query parameter, decoded. A form body is never read. */
    public @Nullable String query(String name) {
        String query = raw.queryString();
        if (query == null) {
            return null;
        }
        for (int start = 0, end; start < query.length(); start = end + 1) {
            end = indexOf('&', query, start, query.length());
            int equals = indexOf('=', query, start, end);
            if (decode(query.substring(start, equals)).equals(name)) {
                return equals == end ? "" : decode(query.substring(equals + 1, end));
            }
        }
        return null;
    }

    /** The first value of a cookie, without quotes. */
    public @Nullable String cookie(String name) {
        for (String line : raw.headers("Cookie")) {
            for (int start = 0, end; start < line.length(); start = end + 1) {
                end = indexOf(';', line, start, line.length());
                int equals = indexOf('=', line, start, end);
                if (equals < end && line.substring(start, equals).strip().equals(name)) {
                    return unquote(line.substring(equals + 1, end).strip());
                }
            }
        }
        return null;
    }

    /** A variable of the matched resource's path template. */
    public @Nullable String pathParameter(String name) {
        return raw.pathParameter(name);
    }

    /** The name of the authenticated user. */
    public @Nullable String principal() {
        return raw.principal();
    }

    /** The client behind any trusted proxies: an IPv4 address or an IPv6 /64. It is the key of {@code by: ip}. */
    public String ip() {
        return address != null ? address.key() : clients.key(this);
    }

    /** The framework's own request, such as an {@code HttpServletRequest} or a {@code ContainerRequestContext}. */
    public <T> @Nullable T unwrap(Class<T> type) {
        return raw.unwrap(type);
    }

    Address address() {
        if (address == null) {
            address = clients.find(raw);
        }
        return address;
    }

    RawRequest raw() {
        return raw;
    }

    void readFrom(RawRequest view) {
        raw = view;
    }

    /** Browsers send no body with a preflight, so a request that has one only poses as a preflight. */
    boolean isPreflight() {
        if (!method.equals("OPTIONS")) {
            return false;
        }
        String length = header("Content-Length");
        return header("Origin") != null
                && header("Access-Control-Request-Method") != null
                && header("Transfer-Encoding") == null
                && (length == null || length.equals("0"));
    }

    static String unquote(String text) {
        boolean quoted = text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
        return quoted ? text.substring(1, text.length() - 1) : text;
    }

    /** Unlike {@link String#indexOf}, stops at {@code end}, which keeps a scan of many fields linear. */
    static int indexOf(char wanted, String text, int start, int end) {
        int at = start;
        while (at < end && text.charAt(at) != wanted) {
            at++;
        }
        return at;
    }

    /** Text with a broken escape stands for itself. */
    static String decode(String text) {
        try {
            return text.indexOf('%') < 0 ? text.replace('+', ' ') : URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException malformed) {
            return text;
        }
    }
}
