package dev.headgate.internal.window;

/** A span of wall time that usage is counted in, from its start up to its end, in milliseconds since the epoch. */
public record Period(long startMillis, long endMillis) {
    public boolean contains(long epochMillis) {
        return startMillis <= epochMillis && epochMillis < endMillis;
    }
}
