package dev.headgate.internal.syntax;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a rule's thresholds. */
public final class Percents {
    private static final Pattern PERCENT = Pattern.compile("([1-9]\\d{0,2}) ?%");
    private static final int MOST = 10;

    private Percents() {}

    public static int of(String text) {
        Matcher percent = PERCENT.matcher(Words.trim(text));
        if (!percent.matches()) {
            throw new SyntaxException(Words.quote(text) + " is not a whole percentage from 1% to 999%, such as 80%");
        }
        return Integer.parseInt(percent.group(1));
    }

    /** Returns them in their one spelling, from the lowest up. A lone {@code off} stands for none. */
    public static List<String> inOrder(List<?> given) {
        if (given.size() == 1 && Words.same(given.get(0).toString(), "off")) {
            return List.of();
        }
        if (given.size() > MOST) {
            throw new SyntaxException("takes up to " + MOST + " percentages, not " + given.size());
        }
        return given.stream()
                .map(item -> of(item.toString()))
                .distinct()
                .sorted()
                .map(percent -> percent + "%")
                .toList();
    }
}
