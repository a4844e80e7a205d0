package dev.headgate.http;

/** The two moments at which a request is decided. */
public enum Phase {
    /** Before authentication: the rules that need only the client's address. Their charge stands whatever follows. */
    ADDRESS,
    /** After authentication: every other rule, all or none. */
    MAIN
}
