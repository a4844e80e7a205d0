package dev.headgate.live;

import dev.headgate.internal.syntax.Causes;

/** Redis or the disk has failed. A change that ends in this may still have been stored. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StoreException(String message) {
        super(message);
    }

    public StoreException(String what, Throwable cause) {
        super(what + ": " + Causes.of(cause), cause);
    }
}
