package dev.headgate.server.request;

import dev.headgate.annotations.CalendarUnit;
import dev.headgate.rule.Rule;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.RateLimit.Unit;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Envoy's units of time, as long as envoyproxy/ratelimit takes them to be by default. */
public final class EnvoyUnits {
    private static final Map<String, Duration> LENGTHS = Map.of(
            "SECOND", Duration.ofSeconds(1),
            "MINUTE", Duration.ofMinutes(1),
            "HOUR", Duration.ofHours(1),
            "DAY", Duration.ofDays(1),
            "WEEK", Duration.ofDays(7),
            "MONTH", Duration.ofDays(30),
            "YEAR", Duration.ofDays(365));

    private EnvoyUnits() {}

    public static @Nullable Duration lengthOf(String unit) {
        return LENGTHS.get(unit.toUpperCase(Locale.ROOT));
    }

    public static Unit of(Rule rule) {
        if (rule.calendar() == CalendarUnit.MONTH) {
            return Unit.MONTH;
        }
        for (Map.Entry<String, Duration> unit : LENGTHS.entrySet()) {
            if (unit.getValue().equals(rule.per())) {
                return Unit.valueOf(unit.getKey());
            }
        }
        return Unit.UNKNOWN;
    }
}
