package dev.headgate.annotations;

/** Which admitted requests stay charged. Each is charged first, and refunded if it turns out not to count. */
public enum Count {
    /** Every one. */
    ALL,
    /** Those that fail, such as wrong passwords. */
    FAILURES,
    /** Those that succeed. */
    SUCCESSES
}
