package dev.headgate.internal.syntax;

import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks the addresses and CIDR ranges of {@code trustedProxies} and {@code exempt}. */
public final class AddressRanges {
    // The library alone would also take "", "10.1", octal parts, wildcards and masks.
    private static final String IPV4 = "(0|[1-9]\\d{0,2})(\\.(0|[1-9]\\d{0,2})){3}";
    private static final Pattern PLAIN =
            Pattern.compile("(" + IPV4 + "|[\\p{XDigit}:]{1,39}:(\\p{XDigit}{0,4}|" + IPV4 + "))(/\\d{1,3})?");

    private AddressRanges() {}

    /** The range without surrounding space, or a {@link SyntaxException} if it is none. */
    public static String check(String typed) {
        String text = Words.trim(typed);
        IPAddress range = read(text);
        if (range == null) {
            throw new SyntaxException(
                    Words.quote(text) + " is not an address or a CIDR range, such as 10.0.0.0/8 or 2001:db8::/32");
        }
        if (range.isPrefixed() && !range.isPrefixBlock()) {
            throw new SyntaxException(Words.quote(text) + " is ambiguous: write " + range.toPrefixBlock()
                    + " for the range, or " + range.withoutPrefixLength() + " for one address");
        }
        return text;
    }

    /** The same in the one spelling that all of a range's spellings have in common. */
    public static String canonical(String typed) {
        IPAddress range = unmapped(Objects.requireNonNull(read(check(typed))));
        return (range.isMultiple() ? range : range.withoutPrefixLength()).toCanonicalString();
    }

    /** An IPv4 address or range in its IPv6-mapped form becomes IPv4. Any other stays as it is. */
    static IPAddress unmapped(IPAddress range) {
        return range.isIPv6() && range.toIPv6().isIPv4Mapped() ? range.toIPv6().getEmbeddedIPv4Address() : range;
    }

    /** The key of the first address of a range under a dimension, or null if the text is neither an address nor a range. */
    public static @Nullable String keyOf(String text, String dimension) {
        IPAddress range = Dimensions.isAddress(dimension) ? read(text) : null;
        return range == null
                ? null
                : Dimensions.addressKey(dimension)
                        .apply(Address.of(range.getLower().withoutPrefixLength()));
    }

    /** Whether the text is a range that holds several whole keys of a dimension. */
    public static boolean isWiderThanKey(String text, String dimension) {
        IPAddress range = Dimensions.isAddress(dimension) ? read(text) : null;
        return range != null
                && range.isPrefixBlock()
                && !Objects.equals(
                        keyOf(text, dimension),
                        keyOf(range.getUpper().withoutPrefixLength().toCanonicalString(), dimension));
    }

    /** Reads an address or a range, or returns null. */
    public static @Nullable IPAddress read(String text) {
        return PLAIN.matcher(text).matches() ? new IPAddressString(text).getAddress() : null;
    }
}
