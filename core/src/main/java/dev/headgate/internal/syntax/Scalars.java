package dev.headgate.internal.syntax;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** Reads numbers and flags as people type them, and refuses those that could be read in two ways. */
public final class Scalars {
    private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}([,_'\\h]\\d{3}){1,6}");
    private static final Pattern DOT_GROUPED = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(\\d{1,20}(\\.\\d{0,20})?|\\.\\d{1,20})([eE][-+]?\\d{1,2})?");
    private static final List<String> FLAGS = List.of("true", "false", "yes", "no", "on", "off");

    private Scalars() {}

    /** Reads {@code 1000}, {@code 1,000}, {@code 1_000} or {@code 1e3}. */
    public static long wholeNumber(String typed) {
        String text = Words.trim(typed);
        if (DOT_GROUPED.matcher(text).matches()) {
            throw new SyntaxException(
                    Words.quote(text) + " is ambiguous: the dot could mark thousands or decimals; write only digits");
        }
        String digits = GROUPED.matcher(text).matches() ? text.replaceAll("[,_'\\h]", "") : text;
        try {
            return decimal(digits, text, "a whole number").longValueExact();
        } catch (ArithmeticException e) {
            throw new SyntaxException(Words.quote(text) + " is not a whole number in range", e);
        }
    }

    /** Reads {@code 5%} or {@code 0.05}. */
    public static double fraction(String typed) {
        String text = Words.trim(typed);
        boolean percent = text.endsWith("%");
        String digits = percent ? Words.trim(text.substring(0, text.length() - 1)) : text;
        BigDecimal number = decimal(digits, text, "a percentage such as 5%");
        if (!percent && number.compareTo(BigDecimal.ONE) >= 0) {
            throw new SyntaxException(Words.quote(text) + " is ambiguous; for a percentage write " + text + "%");
        }
        return (percent ? number.movePointLeft(2) : number).doubleValue();
    }

    public static boolean flag(String typed) {
        return FLAGS.indexOf(Words.oneOf(typed, FLAGS, "value")) % 2 == 0;
    }

    /** Whether {@link #flag} would say false. Any other text is left for it to refuse. */
    public static boolean isOff(String typed) {
        return FLAGS.stream().anyMatch(word -> Words.same(word, typed)) && !flag(typed);
    }

    private static BigDecimal decimal(String digits, String text, String expected) {
        if (!DECIMAL.matcher(digits).matches()) {
            throw new SyntaxException(Words.quote(text) + " is not " + expected);
        }
        return new BigDecimal(digits);
    }
}
