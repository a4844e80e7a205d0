package dev.headgate.internal.share;

import java.util.List;

/**
 * The fleet's usage of keys that several nodes have used, after one of them has reported. It is a hint, which keeps
 * the figures of the others true while they have nothing to report themselves.
 *
 * @param node the one that reported
 */
public record Totals(long node, List<Total> keys) {
    /** All usage of one key, and how long the last of it counts. */
    public record Total(String name, int used, long millis) {}
}
