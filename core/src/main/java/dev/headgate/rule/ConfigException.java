package dev.headgate.rule;

/** A rule or setting that cannot be used. The message names the place, the field and the cause. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigException(String message) {
        super(message);
    }

    public ConfigException(String message, Throwable cause) {
        super(message, cause);
    }

    /** The same problem, with a place or a field in front. */
    public ConfigException at(String place) {
        var placed = new ConfigException(place + ": " + getMessage());
        placed.setStackTrace(getStackTrace());
        if (getCause() != null) {
            placed.initCause(getCause());
        }
        return placed;
    }
}
