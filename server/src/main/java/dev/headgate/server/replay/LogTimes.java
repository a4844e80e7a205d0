package dev.headgate.server.replay;

import dev.headgate.server.replay.LogFormat.Unreadable;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads a log's times, as nanoseconds since 1970. */
final class LogTimes {
    private static final DateTimeFormatter COMMON = strict(new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("dd/MMM/uuuu:HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern(" Z"));
    private static final DateTimeFormatter ISO = strict(new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd['T'][ ]HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ][XXX][XX]")
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0));
    private static final Pattern NUMBER = Pattern.compile("\\d{1,19}(\\.\\d{1,19})?([eE]\\+?\\d{1,2})?");
    /** Within these years, a time fits a long, and its size tells if it counts seconds or a part of them. */
    private static final Instant FIRST = Instant.parse("1990-01-01T00:00:00Z");

    private static final Instant END = Instant.parse("2201-01-01T00:00:00Z");

    private String lastText = "?";
    private long lastNanos;

    private static DateTimeFormatter strict(DateTimeFormatterBuilder format) {
        return format.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    long read(String line, int start, int end) throws Unreadable {
        if (end - start != lastText.length() || !line.startsWith(lastText, start)) {
            String text = line.substring(start, end);
            Instant time = parse(text);
            if (time.isBefore(FIRST) || !time.isBefore(END)) {
                throw new Unreadable("the year is not from 1990 to 2200");
            }
            lastText = text;
            lastNanos = ChronoUnit.NANOS.between(Instant.EPOCH, time);
        }
        return lastNanos;
    }

    private static Instant parse(String text) throws Unreadable {
        if (NUMBER.matcher(text).matches()) {
            BigDecimal seconds = new BigDecimal(text);
            for (int i = 0; i < 3 && seconds.doubleValue() >= END.getEpochSecond(); i++) {
                seconds = seconds.movePointLeft(3);
            }
            return seconds.doubleValue() >= END.getEpochSecond()
                    ? END
                    : Instant.ofEpochSecond(0, seconds.movePointRight(9).longValue());
        }
        try {
            return OffsetDateTime.parse(text, text.startsWith("/", 2) ? COMMON : ISO)
                    .toInstant();
        } catch (DateTimeException e) {
            throw new Unreadable(
                    "the time is not like 31/Jan/2027:13:55:36 +0100, 2027-01-31T12:55:36.5Z or 1801400136.5");
        }
    }
}
