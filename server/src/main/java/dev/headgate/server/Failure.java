package dev.headgate.server;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** Ends a command with a message and an exit code, and no stack trace. */
final class Failure extends RuntimeException {
    static final int FAILED = 1;
    static final int INVALID = 2;
    static final int CONFLICT = 3;

    private final int exitCode;

    Failure(int exitCode, String message) {
        super(message, null, false, false);
        this.exitCode = exitCode;
    }

    /** The JDK's messages for these causes hold only the file's name, or a number. */
    static Failure of(Object file, IOException e) {
        String cause = e instanceof NoSuchFileException
                ? "no such file"
                : e instanceof AccessDeniedException
                        ? "permission denied"
                        : e instanceof CharacterCodingException ? "is not UTF-8" : e.getMessage();
        return new Failure(FAILED, file + ": " + cause);
    }

    int exitCode() {
        return exitCode;
    }
}
