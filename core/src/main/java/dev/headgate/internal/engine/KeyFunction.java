package dev.headgate.internal.engine;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the application has registered for {@code limitFrom} or {@code anchor}.
 *
 * @param code gives a key's number, or null if it has none of its own
 */
public record KeyFunction(Function<String, ? extends @Nullable Number> code, Duration refreshAfter) {
    public static final Duration USUAL_REFRESH = Duration.ofMinutes(5);

    /** Has no number for any key. */
    static final KeyFunction SILENT = new KeyFunction(key -> null, USUAL_REFRESH);

    public KeyFunction {
        Objects.requireNonNull(code);
        if (refreshAfter.compareTo(Duration.ofSeconds(1)) < 0) {
            throw new IllegalArgumentException("refreshAfter must be at least a second, not " + refreshAfter);
        }
    }
}
