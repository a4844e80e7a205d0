package dev.headgate.config;

/**
 * One value of the configuration, as a framework keeps it.
 *
 * @param name the way to the value, such as {@code rules[0].limit}
 * @param value the text, before placeholders are replaced
 * @param place where it was written, for messages
 */
public record Property(String name, String value, String place) {
    /** Leaves out the value, which may be a password. */
    @Override
    public String toString() {
        return name + " at " + place;
    }
}
