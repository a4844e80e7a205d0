package dev.headgate.live;

/** What the audit log tells apart. */
public enum Action {
    PUBLISH,
    PROMOTE,
    ROLLBACK,
    /** A node put an edit of its headgate.yaml in force. */
    EDIT,
    /** A node put back what Redis had lost. */
    RESTORE,
    /** A key's usage and ban were forgotten. */
    RESET,
    /** A key or address ranges were blocked. */
    BLOCK,
    /** Blocks were ended early. */
    LIFT
}
