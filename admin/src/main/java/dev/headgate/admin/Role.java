package dev.headgate.admin;

/** What a caller may do. */
public enum Role {
    /** Reads everything and changes nothing. */
    VIEWER,
    /** Also changes rules and resets keys. */
    EDITOR
}
