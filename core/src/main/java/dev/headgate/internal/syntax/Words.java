package dev.headgate.internal.syntax;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Matches the words that people type to the words that Headgate knows, and quotes them in messages. */
public final class Words {
    private static final Pattern SEPARATORS = Pattern.compile("[-_\\h]");
    private static final Pattern OUTER_SPACE = Pattern.compile("^[\\h\\v]++|(?<![\\h\\v])[\\h\\v]++$");
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final int LONGEST_QUOTE = 80;

    private Words() {}

    /** Drops surrounding space, including the no-break space that comes with text pasted from a page. */
    public static String trim(String text) {
        return OUTER_SPACE.matcher(text).replaceAll("");
    }

    /** Whether two words differ at most in letter case and separators, as whenMissing and when-missing do. */
    public static boolean same(String one, String other) {
        return bare(one).equals(bare(other));
    }

    /** The known word that was typed; {@code kind} says what the words are, for the error. */
    public static String oneOf(String typed, Collection<String> known, String kind) {
        if (known.contains(typed)) {
            return typed;
        }
        return known.stream()
                .filter(word -> same(word, typed))
                .findFirst()
                .orElseThrow(() -> new SyntaxException("unknown " + kind + " " + quote(typed) + hint(typed, known)));
    }

    /** The constant that was typed. */
    public static <E extends Enum<E>> E constant(String typed, Class<E> type) {
        E[] constants = type.getEnumConstants();
        List<String> words = Arrays.stream(constants).map(Words::of).toList();
        return constants[words.indexOf(oneOf(typed, words, "value"))];
    }

    /** A constant as YAML spells it. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Any value as YAML spells it. */
    public static String show(Object value) {
        if (value instanceof Duration duration) {
            return Durations.format(duration);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Words::show).toList().toString();
        }
        return value instanceof Enum<?> constant ? of(constant) : value.toString();
    }

    /** The end of a message about an unknown word: the nearest known one, or else the choices. */
    public static String hint(String typed, Collection<String> known) {
        String word = bare(typed);
        if (known.isEmpty() || word.length() > LONGEST_QUOTE) {
            return "";
        }
        return known.stream()
                .filter(candidate -> resembles(word, bare(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(word, bare(candidate))))
                .map(nearest -> "; did you mean " + quote(nearest) + "?")
                .orElseGet(() -> "; expected one of "
                        + String.join(", ", known.stream().limit(30).toList())
                        + (known.size() > 30 ? ", ..." : ""));
    }

    /** Quotes a user's text so that it stays one short, visible line in a log. */
    public static String quote(String text) {
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return "'"
                + INVISIBLE
                        .matcher(shown)
                        .replaceAll(c -> "<U+%04X>".formatted(c.group().codePointAt(0))) + "'";
    }

    private static String bare(String word) {
        return SEPARATORS.matcher(trim(word)).replaceAll("").toLowerCase(Locale.ROOT);
    }

    private static boolean resembles(String typed, String known) {
        int shorter = Math.min(typed.length(), known.length());
        // By the shorter word, or 'local' would be taken for a slip of its opposite, 'global'.
        return distance(typed, known) <= Math.max(1, shorter / 3)
                || (shorter >= 4 && (typed.contains(known) || known.contains(typed)));
    }

    /** Edits from one word to the other, where swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
