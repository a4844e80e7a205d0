package dev.headgate.http;

/** How far a request has come, and so which of its rules can be decided. */
public enum Phase {
    /** Before authentication: the rules that need only the client's address. Their charge stands whatever follows. */
    ADDRESS,
    /**
     * Before authentication, where the body can be read: those, and then the rules by a field of the body that a stranger
     * would be charged to anyway, such as a login's. A later refusal refunds these.
     */
    BODY,
    /** After authentication: those if they are still open, and then every other rule, all or none. */
    ALL,
    /**
     * It was answered before it got that far, as with 401 or 404. Strangers must not spend an endpoint's quota, so only
     * path rules and those that count failures are charged. A reply should replace that answer.
     */
    UNREACHED
}
