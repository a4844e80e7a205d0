package dev.headgate.http;

/** How far a request has come, and so which of its rules can be decided. */
public enum Phase {
    /** Before authentication: the rules that need only the client's address. Their charge stands whatever follows. */
    ADDRESS,
    /** After authentication: those if they are still open, and then every other rule, all or none. */
    ALL,
    /**
     * It was answered before it got that far, as with 401 or 404. Strangers must not spend an endpoint's quota, so only
     * path rules and those that count failures are charged. A reply should replace that answer.
     */
    UNREACHED
}
