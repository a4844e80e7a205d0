package dev.headgate.rule;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.regex.Pattern;

/** Checks the addresses and CIDR ranges of {@code trustedProxies} and {@code exempt}. */
public final class AddressRanges {
    // The library alone would also take "", "10.1", octal parts, wildcards and masks.
    private static final String IPV4 = "(0|[1-9]\\d{0,2})(\\.(0|[1-9]\\d{0,2})){3}";
    private static final Pattern PLAIN =
            Pattern.compile("(" + IPV4 + "|[\\p{XDigit}:]{1,39}:(\\p{XDigit}{0,4}|" + IPV4 + "))(/\\d{1,3})?");

    private AddressRanges() {}

    /** The range without surrounding space, or a {@link ConfigException} if it is none. */
    public static String check(String typed) {
        String text = Words.trim(typed);
        IPAddress range = PLAIN.matcher(text).matches() ? new IPAddressString(text).getAddress() : null;
        if (range == null) {
            throw new ConfigException(
                    Words.quote(text) + " is not an address or a CIDR range, such as 10.0.0.0/8 or 2001:db8::/32");
        }
        if (range.isPrefixed() && !range.isPrefixBlock()) {
            throw new ConfigException(Words.quote(text) + " is ambiguous: write " + range.toPrefixBlock()
                    + " for the range, or " + range.withoutPrefixLength() + " for one address");
        }
        return text;
    }
}
