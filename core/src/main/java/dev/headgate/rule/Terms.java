package dev.headgate.rule;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.Mode;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.internal.syntax.Durations;
import dev.headgate.internal.syntax.Words;
import jakarta.validation.constraints.DecimalMax;
import jakarta.validation.constraints.DecimalMin;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;

/** A rule's values with defaults filled in, and the range of each. Components are named after {@link Field}s. */
record Terms(
        @Pattern(regexp = "[ -~]{1,200}", message = "must be 1 to 200 printable ASCII characters")
        String name,

        @Min(value = 0, message = RANGE) @Max(value = MOST, message = RANGE)
        long limit,

        @DurationMin(millis = 1, message = "must be at least 1ms")
        Duration per,

        @Size(max = 8, message = "may have at most 8 dimensions")
        List<String> by,

        WhenMissing whenMissing,
        boolean fold,
        Algorithm algorithm,

        @Min(value = 0, message = RANGE) @Max(value = MOST, message = RANGE)
        long burst,

        Duration pace,
        Scope scope,

        @DecimalMin(value = "0", message = PERCENT) @DecimalMax(value = "1", message = PERCENT)
        double tolerance,

        Consistency consistency,
        OnFailure onFailure,

        @Min(value = 0, message = RANGE) @Max(value = MOST, message = RANGE)
        long cost,

        @Nullable String costFunction,
        Count count,
        Duration queue,
        Duration ban,

        @Size(min = 1, max = 200, message = "must be a name of 1 to 200 characters") @Nullable
        String fallback,

        Mode mode,
        Map<
                        @NotEmpty(message = EMPTY) String,
                        @Min(value = 0, message = RANGE) @Max(value = MOST, message = RANGE) Long>
                keyLimits,
        Map<
                        @NotEmpty(message = EMPTY) String,
                        @Min(value = 0, message = RANGE) @Max(value = MOST, message = RANGE) Long>
                planLimits,
        List<@NotEmpty(message = EMPTY) String> exemptKeys,
        List<String> exemptRanges,
        List<String> paths,
        List<String> methods) {
    static final long MOST = 2_000_000_000;
    static final String RANGE = "must be between 0 and 2,000,000,000";
    static final String PERCENT = "must be between 0% and 100%";
    static final String EMPTY = "must not be empty";
    static final Duration LONGEST_HOLD = Duration.ofMinutes(10);

    /** Fills in the defaults. A missing name, limit or window gets a stand-in, so that the rest can be checked. */
    static Terms of(RuleSpec spec) {
        long limit = spec.get(Field.LIMIT, 0L);
        long burst = spec.get(Field.BURST, limit);
        Consistency consistency = spec.get(Field.CONSISTENCY, Consistency.LOCAL_FIRST);
        Object cost = spec.find(Field.COST);
        return new Terms(
                spec.get(Field.NAME, "unnamed"),
                limit,
                spec.get(Field.PER, LONGEST_HOLD),
                spec.get(Field.BY, List.of()),
                spec.get(Field.WHEN_MISSING, WhenMissing.IP),
                spec.get(Field.FOLD, false),
                spec.get(Field.ALGORITHM, Algorithm.SLIDING_WINDOW),
                // A limit of 0 blocks all, also where it overrides a rule that has a burst.
                spec.has(Field.LIMIT) && limit == 0 ? Math.min(burst, 0) : burst,
                spec.get(Field.PACE, Duration.ZERO),
                spec.get(Field.SCOPE, Scope.GLOBAL),
                spec.get(Field.TOLERANCE, 0.05),
                consistency,
                spec.get(Field.ON_FAILURE, consistency == Consistency.EXACT ? OnFailure.DENY : OnFailure.LOCAL),
                cost instanceof Long number ? number : 1,
                cost instanceof String function ? function : null,
                spec.get(Field.COUNT, Count.ALL),
                spec.get(Field.QUEUE, Duration.ZERO),
                spec.get(Field.BAN, Duration.ZERO),
                (String) spec.find(Field.FALLBACK),
                spec.get(Field.MODE, Mode.ENFORCE),
                spec.get(Field.KEY_LIMITS, Map.of()),
                spec.get(Field.PLAN_LIMITS, Map.of()),
                spec.get(Field.EXEMPT_KEYS, List.of()),
                spec.get(Field.EXEMPT_RANGES, List.of()),
                spec.get(Field.PATHS, List.of()),
                spec.get(Field.METHODS, List.of()));
    }

    /** One field's value, as messages show it. */
    String show(Field field) {
        Object value = switch (field) {
            case NAME -> name;
            case LIMIT -> limit;
            case PER -> per;
            case BY -> by;
            case WHEN_MISSING -> whenMissing;
            case FOLD -> fold;
            case ALGORITHM -> algorithm;
            case BURST -> burst;
            case PACE -> pace;
            case SCOPE -> scope;
            case TOLERANCE -> tolerance;
            case CONSISTENCY -> consistency;
            case ON_FAILURE -> onFailure;
            case COST -> costFunction == null ? cost : costFunction;
            case COUNT -> count;
            case QUEUE -> queue;
            case BAN -> ban;
            case FALLBACK -> fallback == null ? "off" : fallback;
            case MODE -> mode;
            // Keys may be API keys, which stay out of logs.
            case KEY_LIMITS -> keyLimits.size() + " keys #" + Integer.toHexString(keyLimits.hashCode());
            case PLAN_LIMITS -> new TreeMap<>(planLimits);
            case EXEMPT_KEYS -> exemptKeys.size() + " keys #" + Integer.toHexString(exemptKeys.hashCode());
            case EXEMPT_RANGES -> exemptRanges;
            case PATHS -> paths;
            case METHODS -> methods;
        };
        if (value instanceof Duration duration) {
            return Durations.format(duration);
        }
        return value instanceof Enum<?> constant ? Words.of(constant) : value.toString();
    }
}
