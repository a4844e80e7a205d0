package dev.headgate.annotations;

/** Where an admission is decided. */
public enum Consistency {
    /** In the node's memory, from its share of the limit. */
    LOCAL_FIRST,
    /** By the master, at the price of a round trip. */
    EXACT
}
