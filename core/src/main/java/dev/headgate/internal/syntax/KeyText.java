package dev.headgate.internal.syntax;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a key as people write it, the same in rules and in operators' calls: in its text form, or with values as
 * requests send them, such as {@code auth0|5f7c} or {@code CORP\debbie}.
 */
public final class KeyText {
    /** What the text form escapes, and the star of overrides. Any other backslash is itself. */
    private static final Pattern ESCAPE = Pattern.compile(
            "\\\\(00[0189]\\p{XDigit}|007[cf]|005c|002a|d[89ab]\\p{XDigit}{2}\\\\d[c-f]\\p{XDigit}{2})",
            Pattern.CASE_INSENSITIVE);

    private KeyText() {}

    /**
     * Returns the text of each dimension's part, or fewer if some are lacking. Bars beyond those between the parts
     * belong to the last part that is no address. A {@link #standIn} is one part.
     */
    public static String[] split(String text, List<String> by) {
        List<String> parts = new ArrayList<>();
        String[] pieces = text.split("\\|", -1);
        for (int i = 0; i < pieces.length; i++) {
            boolean standIn = pieces[i].isEmpty() && i + 1 < pieces.length && standIn('|' + pieces[i + 1]);
            parts.add(standIn ? '|' + pieces[++i] : pieces[i]);
        }
        int surplus = parts.size() - Math.max(1, by.size());
        if (surplus > 0) {
            int open = Math.max(0, by.size() - 1);
            while (open > 0 && Dimensions.isAddress(by.get(open))) {
                open--;
            }
            List<String> joined = parts.subList(open, open + surplus + 1);
            String part = String.join("|", joined);
            joined.clear();
            joined.add(part);
        }
        return parts.toArray(String[]::new);
    }

    /** Whether a part of this key has a bar that could as well belong to another part. */
    public static boolean isAmbiguous(String text, List<String> by) {
        return by.stream().filter(name -> !Dimensions.isAddress(name)).count() > 1
                && Stream.of(split(text, by)).anyMatch(part -> part.contains("|") && !standIn(part));
    }

    /** Whether a part is the client's address, in place of a value that was missing. */
    public static boolean standIn(String part) {
        return part.equals("|") || (part.startsWith("|") && AddressRanges.read(part.substring(1)) != null);
    }

    /** Returns the value that the text of a part stands for. */
    public static String unescape(String part) {
        return ESCAPE.matcher(part).replaceAll(escape -> {
            StringBuilder value = new StringBuilder();
            for (String digits : escape.group(1).split("\\\\", -1)) {
                value.append((char) HexFormat.fromHexDigits(digits));
            }
            return Matcher.quoteReplacement(value.toString());
        });
    }
}
