package dev.headgate.internal.http;

import dev.headgate.internal.syntax.AddressRanges;
import inet.ipaddr.IPAddress;
import org.jspecify.annotations.Nullable;

/**
 * One client's address. An IPv4 address and its IPv6-mapped form are the same. Reading one never asks DNS.
 *
 * @param ipv4 the unsigned value, or -1 if it is not IPv4
 * @param key what the client is counted as
 */
record Address(long ipv4, @Nullable IPAddress ipv6, String key) {
    static final Address UNKNOWN = new Address(-1, null, "unknown");

    /** Reads any address, without its zone. */
    static Address parse(String text) {
        String zoneless = text.substring(0, ClientRequest.indexOf('%', text, 0, text.length()));
        IPAddress parsed = AddressRanges.read(zoneless);
        if (parsed == null || parsed.isPrefixed()) {
            return UNKNOWN;
        }
        IPAddress ip = unmapped(parsed);
        String key = AddressRanges.key(ip);
        return ip.isIPv4() ? new Address(ip.toIPv4().longValue(), null, key) : new Address(-1, ip, key);
    }

    /** Reads four plain numbers, as nearly every request behind a proxy has, at a fraction of the library's cost. */
    static Address parseIpv4(String text) {
        long value = 0;
        int at = 0;
        for (int part = 0; part < 4; part++, at++) {
            int start = at;
            int number = 0;
            for (; at < text.length() && at - start < 3 && text.charAt(at) >= '0' && text.charAt(at) <= '9'; at++) {
                number = number * 10 + text.charAt(at) - '0';
            }
            boolean ends = part == 3 ? at == text.length() : text.startsWith(".", at);
            if (!ends || at == start || number > 255 || (at - start > 1 && text.charAt(start) == '0')) {
                return UNKNOWN;
            }
            value = value * 256 + number;
        }
        return new Address(value, null, text);
    }

    static IPAddress unmapped(IPAddress address) {
        return address.isIPv6() && address.toIPv6().isIPv4Mapped()
                ? address.toIPv6().getEmbeddedIPv4Address()
                : address;
    }

    boolean isKnown() {
        return ipv4 >= 0 || ipv6 != null;
    }
}
