package dev.headgate.internal.syntax;

import java.nio.file.FileSystemException;
import java.util.Locale;

/** Failures in words for operators, who have no use for the names of classes. */
public final class Causes {
    private Causes() {}

    /** Returns the deepest cause, or the failure itself if it has none. */
    public static Throwable root(Throwable failure) {
        return failure.getCause() == null ? failure : root(failure.getCause());
    }

    /** Returns the first line of what the deepest cause says. */
    public static String of(Throwable thrown) {
        Throwable failure = root(thrown);
        String kind = failure.getClass()
                .getSimpleName()
                .replaceAll("^Stackless|Exception$", "")
                .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT);
        String message = failure.getMessage();
        if (message == null || message.isBlank()) {
            return kind;
        }
        // The message of such a failure is only a path.
        boolean bare = failure instanceof FileSystemException file && file.getReason() == null;
        return message.lines().findFirst().orElseThrow() + (bare ? ": " + kind : "");
    }
}
