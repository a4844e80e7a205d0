package dev.headgate.live;

/** A change does not fit the latest release, mostly because another editor was faster. Nothing has changed. */
public final class ConflictException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConflictException(String message) {
        super(message);
    }
}
