package dev.headgate.http;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import inet.ipaddr.format.util.DualIPv4v6Tries;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Addresses and CIDR ranges. An IPv4 address and its IPv6-mapped form are the same address. Never asks DNS. */
final class AddressSet {
    private static final IPAddressStringParameters ONE_PLAIN_ADDRESS = strict();

    private final DualIPv4v6Tries ranges = new DualIPv4v6Tries();
    private final boolean empty;

    /** @param ranges checked already, by {@link dev.headgate.rule.AddressRanges} */
    AddressSet(List<String> ranges) {
        ranges.forEach(range -> this.ranges.add(unmapped(new IPAddressString(range).getAddress())));
        empty = ranges.isEmpty();
    }

    /** The address in this text, without any zone, or null if it is anything else. */
    static @Nullable IPAddress single(String text) {
        String zoneless = text.substring(0, Request.indexOf('%', text, 0, text.length()));
        IPAddress address = new IPAddressString(zoneless, ONE_PLAIN_ADDRESS).getAddress();
        return address == null ? null : unmapped(address);
    }

    boolean isEmpty() {
        return empty;
    }

    boolean contains(@Nullable IPAddress address) {
        return address != null && ranges.elementContains(address);
    }

    private static IPAddress unmapped(IPAddress address) {
        return address.isIPv6() && address.toIPv6().isIPv4Mapped()
                ? address.toIPv6().getEmbeddedIPv4Address()
                : address;
    }

    private static IPAddressStringParameters strict() {
        IPAddressStringParameters.Builder builder = new IPAddressStringParameters.Builder()
                .allowEmpty(false)
                .allowAll(false)
                .allowSingleSegment(false)
                .allowPrefix(false)
                .allowMask(false)
                .allowPrefixOnly(false)
                .allow_inet_aton(false)
                .allowWildcardedSeparator(false)
                .setRangeOptions(IPAddressStringParameters.RangeParameters.NO_RANGE);
        builder.getIPv4AddressParametersBuilder().allowLeadingZeros(false).allowBinary(false);
        builder.getIPv6AddressParametersBuilder().allowBase85(false).allowBinary(false);
        return builder.toParams();
    }
}
