package dev.headgate.internal.syntax;

import inet.ipaddr.IPAddress;
import inet.ipaddr.ipv6.IPv6Address;
import java.math.BigInteger;

/**
 * One client's address. An IPv4 address and its IPv6-mapped form are the same. Reading one never asks DNS.
 *
 * @param high the first 64 bits of an IPv6 address, or all of an IPv4 address
 * @param key what the client is counted as
 */
public record Address(boolean ipv6, long high, long low, String key) {
    public static final Address UNKNOWN = new Address(false, -1, 0, "unknown");

    /** Reads any address, without its zone. */
    public static Address parse(String text) {
        IPAddress parsed = AddressRanges.read(text.replaceFirst("%.*", ""));
        return parsed == null || parsed.isPrefixed() ? UNKNOWN : of(parsed);
    }

    static Address of(IPAddress parsed) {
        IPAddress ip = AddressRanges.unmapped(parsed);
        BigInteger bits = ip.getValue();
        if (ip.isIPv4()) {
            return new Address(false, bits.longValue(), 0, ip.toCanonicalString());
        }
        // A subscriber usually owns a whole /64, and could take a fresh quota from each address in it. NAT64, though,
        // puts all IPv4 clients into one.
        IPAddress counted =
                ip.toIPv6().isWellKnownIPv4Translatable() ? ip.toIPv6().getEmbeddedIPv4Address() : ip.toPrefixBlock(64);
        return new Address(true, bits.shiftRight(Long.SIZE).longValue(), bits.longValue(), counted.toCanonicalString());
    }

    /** Reads a key that stands for an address or a network, as its first address. */
    public static Address ofKey(String key) {
        String first = key.indexOf('/') < 0 ? key : key.substring(0, key.indexOf('/'));
        return first.indexOf(':') < 0 ? parseIpv4(first) : parse(first);
    }

    /** Reads four plain numbers, as nearly every request behind a proxy has, at a fraction of the library's cost. */
    public static Address parseIpv4(String text) {
        long value = 0;
        int dots = 0;
        int number = -1;
        for (int at = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c >= '0' && c <= '9' && number != 0 && number <= 25) {
                number = Math.max(number, 0) * 10 + c - '0';
            } else if (c == '.' && number >= 0 && number <= 255) {
                value = value * 256 + number;
                number = -1;
                dots++;
            } else {
                return UNKNOWN;
            }
        }
        return dots == 3 && number >= 0 && number <= 255 ? new Address(false, value * 256 + number, 0, text) : UNKNOWN;
    }

    public boolean isKnown() {
        return ipv6 || high >= 0;
    }

    /** Whether it is an IPv6 address whose key is the IPv4 address that it stands for. */
    public boolean isBehindNat64() {
        return ipv6 && key.indexOf(':') < 0;
    }

    /** The key of its network, for these lengths of prefix. A client behind NAT64 is in that of its IPv4 address. */
    public String network(int ipv4Bits, int ipv6Bits) {
        if (isBehindNat64()) {
            return parseIpv4(key).network(ipv4Bits, ipv6Bits);
        }
        if (ipv6) {
            IPv6Address whole = new IPv6Address(high, low);
            return (ipv6Bits == 128 ? whole : whole.toPrefixBlock(ipv6Bits)).toCanonicalString();
        }
        long first = high & (-1L << (32 - ipv4Bits));
        return !isKnown() || ipv4Bits == 32
                ? key
                : (first >> 24) + "." + ((first >> 16) & 255) + "." + ((first >> 8) & 255) + "." + (first & 255) + "/"
                        + ipv4Bits;
    }
}
