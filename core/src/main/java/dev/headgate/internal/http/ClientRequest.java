package dev.headgate.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.http.RawRequest;
import dev.headgate.http.Request;
import dev.headgate.internal.engine.Blocks;
import dev.headgate.internal.syntax.Address;
import java.net.URLDecoder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request, read through the view of the latest adapter that has seen it. */
final class ClientRequest extends Request implements Blocks.Sparable {
    private final Clients clients;
    private final String method;
    private final RawRequest first;
    private RawRequest earlier;
    private RawRequest raw;
    private @Nullable String path;
    private @Nullable Address address;
    private boolean spared;
    private @Nullable BodyFields fields;

    ClientRequest(RawRequest raw, Clients clients) {
        this.first = raw;
        this.earlier = raw;
        this.raw = raw;
        this.clients = clients;
        // Some runtimes serve "post" as POST, so rules must too.
        this.method = raw.method().toUpperCase(Locale.ROOT);
    }

    @Override
    public String method() {
        return method;
    }

    @Override
    public String path() {
        if (path == null) {
            path = first.path();
        }
        return path;
    }

    @Override
    public @Nullable String header(String name) {
        return raw.header(name);
    }

    @Override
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

    @Override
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

    @Override
    public @Nullable String pathParameter(String name) {
        return raw.pathParameter(name);
    }

    @Override
    public @Nullable String principal() {
        return raw.principal();
    }

    @Override
    public String ip() {
        return address != null ? address.key() : clients.key(this);
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
        T own = raw.unwrap(type);
        return own != null ? own : earlier.unwrap(type);
    }

    /** In lower case, without a port or a final dot. */
    @Nullable
    String host() {
        String host = raw.host();
        if (host == null) {
            return null;
        }
        int colon = host.lastIndexOf(':');
        int end = colon > host.lastIndexOf(']') ? colon : host.length();
        return host.substring(0, host.startsWith(".", end - 1) ? end - 1 : end).toLowerCase(Locale.ROOT);
    }

    boolean hasRole(String role) {
        return raw.hasRole(role);
    }

    void spare() {
        spared = true;
    }

    @Override
    public boolean isSpared() {
        return spared;
    }

    @Nullable
    String claim(String name) {
        return raw.claim(name);
    }

    List<String> headers(String name) {
        return raw.headers(name);
    }

    BodyFields fields() {
        if (fields == null) {
            fields = new BodyFields(this);
        }
        return fields;
    }

    /** The first adapter can keep it for all that follow. */
    byte @Nullable [] body() {
        byte[] kept = first.body();
        return kept != null || first.getClass() == raw.getClass() ? kept : raw.body();
    }

    List<String> parameters(String name) {
        List<String> own = raw.parameters(name);
        return own.isEmpty() ? earlier.parameters(name) : own;
    }

    Address address() {
        if (address == null) {
            address = clients.find(peer(), raw);
        }
        return address;
    }

    @Nullable
    String peer() {
        String own = raw.peer();
        return own != null ? own : earlier.peer();
    }

    /** What the new view does not know is asked of the last one of another kind. */
    void readFrom(RawRequest view) {
        if (view.getClass() != raw.getClass()) {
            earlier = raw;
        }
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
