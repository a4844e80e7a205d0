package dev.headgate.internal.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.headgate.http.RawRequest;
import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request's client. No header is believed unless the peer is a trusted proxy. Then the header is read from
 * the right, where those proxies wrote, up to the first address that is not one of them.
 */
final class Clients {
    private static final int MAX_HOPS = 32;
    private static final int MAX_NODE_CHARS = 80;
    private static final int REMEMBERED_ADDRESSES = 10_000;

    private final RangeMap<String> proxies;
    private final UntrustedProxies untrusted;
    private final String header;
    private final boolean rfc7239;
    private final AtomicBoolean warned = new AtomicBoolean();
    private final LoadingCache<String, Address> ipv6 = Caffeine.newBuilder()
            .maximumSize(REMEMBERED_ADDRESSES)
            .executor(Runnable::run)
            .build(Address::parse);

    Clients(List<String> trustedProxies, String header, Consumer<String> problems) {
        this.untrusted = new UntrustedProxies(header, problems);
        this.proxies = RangeMap.of(trustedProxies);
        this.header = header;
        this.rfc7239 = header.equalsIgnoreCase("Forwarded");
    }

    /** An IPv4 peer that cannot be a proxy is its own key, so the common case parses nothing. */
    String key(ClientRequest request) {
        if (proxies.isEmpty()) {
            String peer = request.peer();
            if (peer != null && !peer.isEmpty() && peer.indexOf(':') < 0) {
                look(peer, request::header);
                return peer;
            }
        }
        return request.address().key();
    }

    Address find(@Nullable String peer, RawRequest request) {
        Address client = peer == null ? Address.UNKNOWN : read(peer);
        if (!client.isKnown() && !warned.getAndSet(true)) {
            System.getLogger(Clients.class.getName())
                    .log(Level.WARNING, "This runtime gives no client address, so all clients share one 'ip' key.");
        }
        if (proxies.contains(client)) {
            return behind(client, request.headers(header));
        }
        look(peer, request::header);
        return client;
    }

    private void look(@Nullable String peer, UnaryOperator<@Nullable String> headers) {
        if (peer != null && untrusted.wantsLook()) {
            untrusted.look(read(peer), headers);
        }
    }

    boolean isProxy(String peer) {
        return proxies.contains(read(peer));
    }

    private Address behind(Address proxy, List<String> lines) {
        Address client = proxy;
        int hops = 0;
        for (int i = lines.size() - 1; i >= 0; i--) {
            String line = lines.get(i);
            for (int end = line.length(), comma; end > 0; end = comma) {
                comma = separatorBefore(',', line, end);
                String element = line.substring(comma + 1, end).strip();
                Address hop = element.isEmpty() ? client : read(rfc7239 ? forParameter(element) : element);
                // What stands left of an unreadable entry is the client's own claim: stay with the proxy.
                if (!hop.isKnown() || ++hops > MAX_HOPS) {
                    return client;
                }
                client = hop;
                if (!proxies.contains(client)) {
                    return client;
                }
            }
        }
        return client;
    }

    private String forParameter(String element) {
        for (int end = element.length(), semicolon; end > 0; end = semicolon) {
            semicolon = separatorBefore(';', element, end);
            String pair = element.substring(semicolon + 1, end).strip();
            if (pair.regionMatches(true, 0, "for=", 0, 4)) {
                return pair.substring(4);
            }
        }
        return "";
    }

    private int separatorBefore(char separator, String text, int end) {
        boolean quoted = false;
        int at = end - 1;
        for (; at >= 0 && (quoted || text.charAt(at) != separator); at--) {
            quoted ^= rfc7239 && text.charAt(at) == '"';
        }
        return at;
    }

    Address read(String node) {
        Address plain = Address.parseIpv4(node);
        return plain.isKnown() ? plain : readAny(node);
    }

    private Address readAny(String node) {
        if (node.length() > MAX_NODE_CHARS) {
            return Address.UNKNOWN;
        }
        String host = host(ClientRequest.unquote(node));
        return host.indexOf(':') < 0 ? Address.parseIpv4(host) : ipv6.get(host);
    }

    /** Drops brackets and a port. */
    private static String host(String node) {
        if (node.startsWith("[")) {
            return node.substring(1, Math.max(1, node.indexOf(']')));
        }
        int colon = node.lastIndexOf(':');
        boolean port = colon >= 0 && (colon == node.indexOf(':') || isBarePort(node, colon));
        return port ? node.substring(0, colon) : node;
    }

    /** Some proxies put a port after IPv6 without brackets. Five digits are no group, and none follows an IPv4 part. */
    private static boolean isBarePort(String node, int colon) {
        return node.lastIndexOf('.', colon) >= 0
                || (node.length() - colon == 6 && node.chars().skip(colon + 1L).allMatch(Character::isDigit));
    }
}
