package dev.headgate.internal.window;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a rule that an algorithm works with.
 *
 * @param cost what a request usually uses
 * @param periods what takes the place of {@code per} in a calendar rule
 */
public record Rate(
        Duration per,
        long limit,
        long burst,
        long cost,
        @Nullable Periods periods) {
    public Rate(Duration per, long limit, long burst, long cost) {
        this(per, limit, burst, cost, null);
    }
}
