package dev.headgate.config;

import dev.headgate.internal.syntax.SyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Checks that settings share. */
final class Checks {
    private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");

    private Checks() {}

    /** Puts the field's name in front of whatever the reader finds wrong. */
    static <T> T field(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (SyntaxException | ConfigException e) {
            throw new ConfigException(field + ": " + e.getMessage(), e.getCause());
        }
    }

    /** A name that is safe in Redis keys, metrics and logs. */
    static String label(String field, String typed) {
        String text = Words.trim(typed);
        require(LABEL.matcher(text).matches(), field, Words.quote(text) + " must be 1 to 64 letters, digits, - _ or .");
        return text;
    }

    static long between(String field, long value, long least, long most) {
        require(
                value >= least && value <= most,
                field,
                "must be between " + least + " and " + most + ", but is " + value);
        return value;
    }

    static void require(boolean holds, String field, String cause) {
        if (!holds) {
            throw new ConfigException(field + ": " + cause);
        }
    }
}
