package dev.headgate.annotations;

/** What a node does while it cannot reach the master. */
public enum OnFailure {
    /** Keep limiting from its own share. */
    LOCAL,
    /** Admit everything. */
    ALLOW,
    /** Refuse everything as unavailable. */
    DENY
}
