package dev.headgate.annotations;

/** Who shares a limit. */
public enum Scope {
    /** All nodes together. */
    GLOBAL,
    /** Each node has the whole limit to itself. */
    NODE
}
