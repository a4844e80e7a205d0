package dev.headgate.internal.window;

import dev.headgate.annotations.CalendarUnit;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;

/**
 * The days, weeks or months of one zone. An anchor is the day of the week or month on which a key's periods begin,
 * and 0 stands for the first.
 */
public record Periods(CalendarUnit unit, ZoneId zone) {
    static final int LAST_ANCHOR = 31;

    /** Returns what stands for a period wherever a rule needs one length. */
    public static Duration usualLength(CalendarUnit unit) {
        return Duration.ofDays(
                switch (unit) {
                    case DAY -> 1;
                    case WEEK -> 7;
                    case MONTH -> 30;
                });
    }

    /** Returns the fewest days that a period has. */
    public Duration shortest() {
        return unit == CalendarUnit.MONTH ? Duration.ofDays(28) : usualLength(unit);
    }

    public int lastAnchor() {
        return unit == CalendarUnit.MONTH ? LAST_ANCHOR : 7;
    }

    boolean areAllAlike() {
        return unit != CalendarUnit.MONTH && zone.getRules().isFixedOffset();
    }

    Period at(long epochMillis, int anchor) {
        LocalDate today = LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), zone);
        Period period = around(today, Math.max(1, anchor));
        // Where the clocks go back across midnight, yesterday's date returns after today has begun.
        return period.contains(epochMillis) ? period : around(today.plusDays(1), Math.max(1, anchor));
    }

    private Period around(LocalDate date, int anchor) {
        return switch (unit) {
            case DAY -> between(date, date.plusDays(1));
            case WEEK -> {
                LocalDate first = date.with(TemporalAdjusters.previousOrSame(DayOfWeek.of(anchor)));
                yield between(first, first.plusWeeks(1));
            }
            case MONTH -> {
                YearMonth month = YearMonth.from(date);
                YearMonth first = date.isBefore(dayOf(month, anchor)) ? month.minusMonths(1) : month;
                yield between(dayOf(first, anchor), dayOf(first.plusMonths(1), anchor));
            }
        };
    }

    private static LocalDate dayOf(YearMonth month, int day) {
        return month.atDay(Math.min(day, month.lengthOfMonth()));
    }

    private Period between(LocalDate first, LocalDate next) {
        return new Period(
                first.atStartOfDay(zone).toInstant().toEpochMilli(),
                next.atStartOfDay(zone).toInstant().toEpochMilli());
    }
}
