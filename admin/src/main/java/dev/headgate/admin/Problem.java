package dev.headgate.admin;

/** A refusal, with its HTTP status and a message for the caller. */
final class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;

    final int status;

    Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }
}
