package dev.headgate.internal.engine;

/** What it costs to read a dimension, cheapest first. */
public enum Effort {
    /** Known before the request arrives. */
    CONSTANT,
    /** A header, an address or a part of the URI. */
    HEADER,
    /** The authenticated user. */
    PRINCIPAL,
    /** The request's body, which may still be on its way. */
    BODY,
    /** The application's own code. */
    APPLICATION
}
