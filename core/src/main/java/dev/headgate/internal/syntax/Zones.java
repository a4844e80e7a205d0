package dev.headgate.internal.syntax;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Time zones as rules name them. */
public final class Zones {
    private static final int QUARTER_HOUR_SECONDS = 900;

    private Zones() {}

    /** Reads a region, such as {@code Europe/Berlin}, or an offset, such as {@code +05:30}. */
    public static ZoneId parse(String text) {
        try {
            ZoneId zone = ZoneId.of(text);
            // The master knows a period's exact end by that. Every region keeps to it.
            if (zone.normalized() instanceof ZoneOffset offset
                    && offset.getTotalSeconds() % QUARTER_HOUR_SECONDS != 0) {
                throw new SyntaxException("an offset must be whole quarters of an hour, such as +05:45");
            }
            return zone;
        } catch (DateTimeException e) {
            List<String> regions =
                    ZoneId.getAvailableZoneIds().stream().sorted().toList();
            String hint = Words.hint(text, regions);
            throw new SyntaxException("unknown zone " + Words.quote(text)
                    + (hint.endsWith("?")
                            ? hint
                            : "; give a region such as Europe/Berlin, or an offset such as +05:30"));
        }
    }
}
