package dev.headgate.internal.config;

import dev.headgate.internal.syntax.Constraints;
import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.rule.ConfigException;
import java.util.function.Supplier;

/** Checks that settings share. Each error starts with the field's name. */
public final class Checks {
    /** A name that is safe in Redis keys, metrics and logs. */
    public static final String LABEL = "[A-Za-z0-9][\\w.-]{0,63}";

    public static final String NO_LABEL = "must be 1 to 64 letters, digits, - _ or .";

    private Checks() {}

    public static <T> T field(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (SyntaxException | ConfigException e) {
            throw new ConfigException(field + ": " + e.getMessage(), e.getCause());
        }
    }

    /** Returns the value, if it meets the constraints on the builder's field. */
    public static <T> T valid(Object builder, String field, T value) {
        return field(field, () -> Constraints.check(builder.getClass(), field, value));
    }

    public static void require(boolean holds, String field, String cause) {
        if (!holds) {
            throw new ConfigException(field + ": " + cause);
        }
    }
}
