package dev.headgate.server.service;

/** A call that is turned away before anything is charged. Its message is for the caller. */
final class Refused extends RuntimeException {
    private final int status;

    Refused(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static Refused malformed(String detail) {
        return new Refused(400, detail);
    }

    /** The HTTP status. */
    int status() {
        return status;
    }
}
