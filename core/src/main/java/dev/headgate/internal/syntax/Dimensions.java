package dev.headgate.internal.syntax;

import dev.headgate.annotations.By;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The spelling of dimensions. Whether one is defined is known only once settings and extensions are. */
public final class Dimensions {
    /** The dimensions that need no definition and take none. */
    public static final List<String> FIXED = List.of(By.ENDPOINT, By.IP, By.REGION);

    /** Those that need none, and yield to the application's own of their name. */
    public static final List<String> PRESET = List.of(By.HOST, By.URL);

    private static final List<String> KNOWN =
            List.of(By.ENDPOINT, By.IP, By.REGION, By.USER, By.TENANT, By.API_KEY, By.PLAN);
    private static final List<String> PREFIXES =
            List.of(By.HEADER, By.QUERY, By.COOKIE, By.PATH, By.FORM, By.JSON, By.CLAIM);
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.-]{0,63}");
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,100}");
    private static final Pattern PARAMETER = Pattern.compile("[^\\p{C}\\h&=,]{1,100}");
    private static final Pattern POINTER = Pattern.compile("/([^\\p{C}~,]|~[01]){1,100}");

    private static final Pattern NETWORK = Pattern.compile("(?i)ip\\h*:\\h*/?(\\d{1,3})(?:\\h*/\\h*(\\d{1,3}))?");
    private static final Pattern SECRET = Pattern.compile(
            "cookie:.*|(header|query|form|json|claim):.*(auth|key|cookie).*|.*(api.?key|token|secret|session|password).*",
            Pattern.CASE_INSENSITIVE);

    private Dimensions() {}

    /** Whether a dimension or a source is one whose values must not be kept or shown. */
    public static boolean isSecret(String name) {
        return SECRET.matcher(name).matches();
    }

    /** Whether it is the client's address or network. */
    public static boolean isAddress(String name) {
        return name.equals(By.IP) || name.startsWith(By.NETWORK);
    }

    /** Whether a source is a part of the request's body. */
    public static boolean isInBody(String source) {
        return source.startsWith(By.FORM) || source.startsWith(By.JSON);
    }

    /** What gives the key of such a dimension for an address. */
    public static Function<Address, String> addressKey(String name) {
        Matcher bits = NETWORK.matcher(name);
        if (!bits.matches()) {
            return Address::key;
        }
        int ipv4 = Integer.parseInt(bits.group(1));
        int ipv6 = Integer.parseInt(bits.group(2));
        return address -> address.network(ipv4, ipv6);
    }

    private static String network(String typed) {
        Matcher bits = NETWORK.matcher(typed);
        int ipv4 = bits.matches() ? Integer.parseInt(bits.group(1)) : 0;
        int ipv6 = ipv4 == 0 || bits.group(2) == null ? 64 : Integer.parseInt(bits.group(2));
        if (ipv4 < 1 || ipv4 > 32 || ipv6 < 1 || ipv6 > 128) {
            throw new SyntaxException(Words.quote(typed)
                    + " needs prefix lengths of 1 to 32 for IPv4 and 1 to 128 for IPv6, such as ip:24/48");
        }
        return By.NETWORK + ipv4 + "/" + ipv6;
    }

    /** An entry of {@code by} in its one spelling. Header names ignore case, so they become lower case. */
    public static String normalise(String typed) {
        if (!typed.contains(":")) {
            return name(typed);
        }
        if (Words.same(typed.substring(0, typed.indexOf(':')), By.IP)) {
            return network(Words.trim(typed));
        }
        String part = requestPart(typed);
        return part.startsWith(By.HEADER) ? part.toLowerCase(Locale.ROOT) : part;
    }

    /** A dimension's name: one of Headgate's in its usual spelling, or the application's in lower case. */
    public static String name(String typed) {
        String text = Words.trim(typed);
        for (String known : KNOWN) {
            if (Words.same(known, text)) {
                return known;
            }
        }
        if (!NAME.matcher(text).matches()) {
            throw new SyntaxException(Words.quote(text)
                    + " is not a dimension's name, which is a letter followed by letters, digits, - _ or .");
        }
        return text.toLowerCase(Locale.ROOT);
    }

    /** A part of the request, such as {@code header:X-Tenant}. */
    public static String requestPart(String typed) {
        int colon = typed.indexOf(':');
        String prefix =
                Words.oneOf(colon < 0 ? typed : Words.trim(typed.substring(0, colon)) + ":", PREFIXES, "source");
        String name = Words.trim(typed.substring(colon + 1));
        if (prefix.equals(By.JSON)) {
            if (!POINTER.matcher(name).matches()) {
                throw new SyntaxException(Words.quote(typed) + " needs a JSON Pointer, such as json:/user/email");
            }
            return prefix + name;
        }
        Pattern syntax = prefix.equals(By.HEADER) || prefix.equals(By.COOKIE) ? TOKEN : PARAMETER;
        if (!syntax.matcher(name).matches()) {
            throw new SyntaxException(Words.quote(typed) + " needs a valid name after " + prefix);
        }
        return prefix + name;
    }
}
