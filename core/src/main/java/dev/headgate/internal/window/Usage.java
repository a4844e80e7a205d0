package dev.headgate.internal.window;

/**
 * Admissions that leave their window together.
 *
 * @param count how many, weighted by their cost
 * @param forNanos how much longer they count
 */
public record Usage(int count, long forNanos) {}
