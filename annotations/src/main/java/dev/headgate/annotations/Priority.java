package dev.headgate.annotations;

/** The class of a request under a rule with {@code priority}, highest first. A short limit sheds the lower ones first. */
public enum Priority {
    /** Shed last. */
    CRITICAL,
    /** Any request that is not marked. */
    NORMAL,
    /** Shed first. */
    LOW
}
