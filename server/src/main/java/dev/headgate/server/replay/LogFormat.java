package dev.headgate.server.replay;

/** One way of writing a request on a line. Each character of a line is one of its bytes. */
interface LogFormat {
    /** Why a line cannot be replayed. */
    final class Unreadable extends Exception {
        Unreadable(String cause) {
            super(cause, null, false, false);
        }
    }

    /** Where the line's first request ends. A second one follows where two logs were joined with no newline. */
    int endOfFirst(String line);

    LogLine parse(String line) throws Unreadable;

    /** Whether the lines read so far can tell this header. */
    boolean hasHeader(String name);
}
