package dev.headgate.rule;

import org.jspecify.annotations.Nullable;

/** A rule or setting that cannot be used. The message names the place, the field and the cause. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(message);
    }

    public ConfigException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
