package dev.headgate.internal.syntax;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads how long another server asks its clients to stay away. */
public final class RetryAfter {
    /** For a header that is missing, unreadable or names no time to come. */
    static final Duration OTHERWISE = Duration.ofSeconds(1);

    /** One wrong header must not stop a fleet for days. A provider that means it says so again. */
    static final Duration LONGEST = Duration.ofHours(1);

    /** A client joins a header that came twice with a comma. */
    private static final Pattern SECONDS = Pattern.compile("(\\d+(?:\\.\\d+)?)(?: *,.*)?");

    /** HTTP's date, and its two obsolete forms. */
    private static final List<DateTimeFormatter> DATES = List.of(
            DateTimeFormatter.RFC_1123_DATE_TIME,
            inGmt("EEEE, dd-MMM-yy HH:mm:ss 'GMT'"),
            inGmt("EEE MMM ppd HH:mm:ss yyyy"));

    private RetryAfter() {}

    /** A date counts from the response's own {@code Date} if it has one, so that the two clocks need not agree. */
    public static Duration read(@Nullable String retryAfter, @Nullable String date, Instant now) {
        Matcher seconds = SECONDS.matcher(retryAfter == null ? "" : retryAfter.strip());
        Instant end = seconds.matches() ? null : date(retryAfter);
        double millis = seconds.matches()
                ? Double.parseDouble(seconds.group(1)) * 1000
                : end == null
                        ? 0
                        : Duration.between(Objects.requireNonNullElse(date(date), now), end)
                                .toMillis();
        return millis <= 0 ? OTHERWISE : Duration.ofMillis(Math.min((long) Math.ceil(millis), LONGEST.toMillis()));
    }

    private static @Nullable Instant date(@Nullable String text) {
        for (int i = 0; text != null && i < DATES.size(); i++) {
            try {
                return DATES.get(i).parse(text.strip(), Instant::from);
            } catch (DateTimeException e) {
                // It may have the next form.
            }
        }
        return null;
    }

    private static DateTimeFormatter inGmt(String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).withZone(ZoneOffset.UTC);
    }
}
