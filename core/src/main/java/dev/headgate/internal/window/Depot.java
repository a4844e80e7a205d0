package dev.headgate.internal.window;

/** Where a table puts the usage of keys that it has no room for, and finds it again. */
public interface Depot {
    /** Keeps nothing. */
    Depot NONE = new Depot() {};

    /**
     * Returns whether a locked counter can go without loss.
     *
     * @param othersKeys how many counters the other rules have
     */
    default boolean takes(Counter counter, long othersKeys) {
        return false;
    }

    /** Hears that a counter has been evicted, taken or not. No counter is locked. */
    default void evicted(Counter counter) {}

    /** Gives a new counter its key's usage. One that is not {@code tracked} is only read. */
    default void restore(Counter fresh, boolean tracked) {}

    /** Forgets a key's usage. Its counter may be locked. */
    default void forget(Object key) {}

    /** Whether nothing would be lost with the table. */
    default boolean isEmpty() {
        return true;
    }
}
