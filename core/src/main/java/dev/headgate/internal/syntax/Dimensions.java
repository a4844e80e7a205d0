package dev.headgate.internal.syntax;

import dev.headgate.annotations.By;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The spelling of dimensions. Whether one is defined is known only once settings and extensions are. */
public final class Dimensions {
    /** The dimensions that need no definition and take none. */
    public static final List<String> FIXED = List.of(By.ENDPOINT, By.IP, By.REGION);

    private static final List<String> KNOWN =
            List.of(By.ENDPOINT, By.IP, By.REGION, By.USER, By.TENANT, By.API_KEY, By.PLAN);
    private static final List<String> PREFIXES = List.of(By.HEADER, By.QUERY, By.COOKIE, By.PATH);
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.-]{0,63}");
    private static final Pattern TOKEN = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,100}");
    private static final Pattern PARAMETER = Pattern.compile("[^\\p{C}\\h&=,]{1,100}");

    private Dimensions() {}

    /** An entry of {@code by} in its one spelling. Header names ignore case, so they become lower case. */
    public static String normalise(String typed) {
        if (!typed.contains(":")) {
            return name(typed);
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
        Pattern syntax = prefix.equals(By.HEADER) || prefix.equals(By.COOKIE) ? TOKEN : PARAMETER;
        if (!syntax.matcher(name).matches()) {
            throw new SyntaxException(Words.quote(typed) + " needs a valid name after " + prefix);
        }
        return prefix + name;
    }
}
