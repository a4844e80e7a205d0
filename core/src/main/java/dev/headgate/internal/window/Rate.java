package dev.headgate.internal.window;

import java.time.Duration;

/**
 * The numbers of a rule that an algorithm works with.
 *
 * @param cost what a request usually uses
 */
public record Rate(Duration per, long limit, long burst, long cost) {}
