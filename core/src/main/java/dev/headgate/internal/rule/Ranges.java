package dev.headgate.internal.rule;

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
import org.hibernate.validator.constraints.time.DurationMin;

/** The bounds of each kind of value that a {@link Field} can have. There are no instances. */
record Ranges(
        @Pattern(regexp = "[ -~]{1,200}", message = "must be 1 to 200 printable ASCII characters")
        String name,

        @Min(value = 0, message = AMOUNT) @Max(value = MOST, message = AMOUNT)
        long amount,

        @DurationMin(millis = 1, message = "must be at least 1ms")
        Duration window,

        @Size(max = 8, message = "may have at most 8 dimensions")
        List<String> dimensions,

        @DecimalMin(value = "0", message = PERCENT) @DecimalMax(value = "1", message = PERCENT)
        double fraction,

        @Size(min = 1, max = 200, message = "must be a name of 1 to 200 characters")
        String function,

        Map<
                        @NotEmpty(message = EMPTY) String,
                        @Min(value = 0, message = AMOUNT) @Max(value = MOST, message = AMOUNT) Long>
                limits,
        List<@NotEmpty(message = EMPTY) String> keys,
        Map<String, @Size(max = 16_384, message = "may have at most 16,384 characters") String> reply) {
    static final long MOST = 2_000_000_000;
    static final String AMOUNT = "must be between 0 and 2,000,000,000";
    static final String PERCENT = "must be between 0% and 100%";
    static final String EMPTY = "must not be empty";
}
