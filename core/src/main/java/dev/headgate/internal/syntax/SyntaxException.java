package dev.headgate.internal.syntax;

/** Text that cannot be read. The message gives only the cause: whoever knows the place and the field adds them. */
public final class SyntaxException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    SyntaxException(String message) {
        super(message);
    }

    SyntaxException(String message, Throwable cause) {
        super(message, cause);
    }
}
