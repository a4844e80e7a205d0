package dev.headgate.internal.syntax;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and writes durations: {@code 500ms}, {@code 1.5s}, {@code 1 minute}, {@code 1h 30m}, {@code PT1M}. */
public final class Durations {
    /** The longest duration that any field takes. */
    public static final Duration LONGEST = Duration.ofDays(366);

    private static final int LONGEST_TEXT = 64;
    private static final Pattern TERM = Pattern.compile("\\h*(\\d+(?:\\.\\d+)?)\\h*([A-Za-z]+)");
    private static final Pattern NUMBER = Pattern.compile("[\\d.,]+");
    private static final Pattern CALENDAR = Pattern.compile("mo|mon|months?|y|yrs?|years?");

    private record Unit(String symbol, long millis, Set<String> names) {}

    /** Longest first. */
    private static final List<Unit> UNITS = List.of(
            new Unit("w", 604_800_000, Set.of("wk", "week")),
            new Unit("d", 86_400_000, Set.of("day")),
            new Unit("h", 3_600_000, Set.of("hr", "hour")),
            new Unit("m", 60_000, Set.of("min", "minute")),
            new Unit("s", 1_000, Set.of("sec", "second")),
            new Unit("ms", 1, Set.of("msec", "milli", "millisecond")));

    private Durations() {}

    /**
     * Gives a whole number of milliseconds, from zero to {@link #LONGEST}.
     *
     * @throws SyntaxException if the text is anything else, or is ambiguous
     */
    public static Duration parse(String typed) {
        String text = Words.trim(typed);
        if (text.isEmpty() || text.length() > LONGEST_TEXT) {
            throw unreadable(text);
        }
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        if (NUMBER.matcher(text).matches()) {
            throw new SyntaxException(Words.quote(text) + " needs a unit: ms, s, m, h or d");
        }
        return text.regionMatches(true, 0, "P", 0, 1) ? iso(text) : terms(text);
    }

    /** The duration itself, if a field can take it. */
    public static Duration check(Duration duration) {
        BigDecimal seconds = BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
        return ofMillis(seconds.movePointRight(3), duration.toString());
    }

    /** The shortest spelling in one unit, up to days. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        for (Unit unit : UNITS.subList(1, UNITS.size())) {
            if (millis != 0 && millis % unit.millis() == 0) {
                return millis / unit.millis() + unit.symbol();
            }
        }
        return "0s";
    }

    private static Duration iso(String text) {
        try {
            return check(Duration.parse(text));
        } catch (DateTimeParseException e) {
            throw unreadable(text);
        }
    }

    private static Duration terms(String text) {
        // "per: minute" means one minute.
        String counted = text.length() > 2 && text.chars().allMatch(Character::isLetter) ? "1" + text : text;
        Matcher term = TERM.matcher(counted);
        BigDecimal millis = BigDecimal.ZERO;
        long previous = Long.MAX_VALUE;
        for (int at = 0; at < counted.length(); at = term.end()) {
            if (!term.region(at, counted.length()).lookingAt()) {
                throw unreadable(text);
            }
            long unit = unitMillis(term.group(2), text);
            if (unit >= previous) {
                throw unreadable(text);
            }
            previous = unit;
            millis = millis.add(new BigDecimal(term.group(1)).multiply(BigDecimal.valueOf(unit)));
        }
        return ofMillis(millis, text);
    }

    private static long unitMillis(String typed, String text) {
        if (typed.equals("M")) {
            throw new SyntaxException(
                    Words.quote(text) + " is ambiguous: M could be minutes or months; write m for minutes, or 30d");
        }
        String word = typed.toLowerCase(Locale.ROOT);
        if (CALENDAR.matcher(word).matches()) {
            throw new SyntaxException(Words.quote(text) + " has no fixed length; write it in days, such as 30d");
        }
        String singular = word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
        return UNITS.stream()
                .filter(unit -> unit.symbol().equals(word) || unit.names().contains(singular))
                .findFirst()
                .orElseThrow(() -> unreadable(text))
                .millis();
    }

    private static Duration ofMillis(BigDecimal millis, String text) {
        if (millis.signum() < 0) {
            throw new SyntaxException(Words.quote(text) + " is negative");
        }
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new SyntaxException(Words.quote(text) + " is longer than " + format(LONGEST));
        }
        if (millis.stripTrailingZeros().scale() > 0) {
            throw new SyntaxException(Words.quote(text) + " is not a whole number of milliseconds");
        }
        return Duration.ofMillis(millis.longValueExact());
    }

    private static SyntaxException unreadable(String text) {
        return new SyntaxException(Words.quote(text) + " is not a duration; write it like 500ms, 10s, 1m, 1h or 30d");
    }
}
