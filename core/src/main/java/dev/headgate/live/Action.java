package dev.headgate.live;

/** What the audit log tells apart. */
public enum Action {
    PUBLISH,
    PROMOTE,
    ROLLBACK,
    /** A node put back a release that Redis had lost. */
    RESTORE,
    /** A key's usage and ban were forgotten. */
    RESET
}
