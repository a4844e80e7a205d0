package dev.headgate.internal.http;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressSeqRange;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.ipv6.IPv6AddressTrie;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Addresses and CIDR ranges. */
final class AddressSet {
    private final IPv6AddressTrie ipv6 = new IPv6AddressTrie();
    // Sorted and disjoint.
    private final long[] ipv4Firsts;
    private final long[] ipv4Lasts;

    /** @param ranges checked already, by {@link dev.headgate.internal.syntax.AddressRanges} */
    AddressSet(List<String> ranges) {
        List<IPAddressSeqRange> ipv4 = new ArrayList<>();
        for (String text : ranges) {
            IPAddress range = Address.unmapped(new IPAddressString(text).getAddress());
            if (range.isIPv4()) {
                ipv4.add(range.toSequentialRange());
            } else {
                ipv6.add(range.toIPv6());
            }
        }
        List<IPAddressSeqRange> joined = List.of(IPAddressSeqRange.join(ipv4.toArray(IPAddressSeqRange[]::new)));
        ipv4Firsts =
                joined.stream().mapToLong(range -> range.getValue().longValue()).toArray();
        ipv4Lasts = joined.stream()
                .mapToLong(range -> range.getUpperValue().longValue())
                .toArray();
    }

    boolean isEmpty() {
        return ipv4Firsts.length == 0 && ipv6.isEmpty();
    }

    boolean contains(Address address) {
        if (address.ipv6() != null) {
            return ipv6.elementContains(address.ipv6().toIPv6());
        }
        int found = Arrays.binarySearch(ipv4Firsts, address.ipv4());
        int before = -found - 2;
        return found >= 0 || (before >= 0 && address.ipv4() <= ipv4Lasts[before]);
    }
}
