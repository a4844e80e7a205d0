package dev.headgate.server.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream into lines, a character for each byte. A line ends in LF, CR or both, and its length is bounded. */
final class LineReader {
    static final int LONGEST = 64 * 1024;

    private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

    private final InputStream in;
    private final byte[] buffer = new byte[4 * LONGEST];
    private int start;
    private int end;
    private long number;
    private boolean afterCr;

    LineReader(InputStream in) {
        this.in = in;
    }

    /** The number of the line last returned. */
    long number() {
        return number;
    }

    /** Returns null at the end. A line over {@link #LONGEST} comes back cut short, but still over it. */
    @Nullable
    String next() throws IOException {
        int at = start;
        while (true) {
            while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
                at++;
            }
            if (at < end) {
                boolean endsCrlf = afterCr && at == start && buffer[at] == '\n';
                afterCr = buffer[at] == '\r';
                if (!endsCrlf) {
                    return take(at, at + 1);
                }
                start = ++at;
                continue;
            }
            at = Math.min(end - start, 2 * LONGEST);
            System.arraycopy(buffer, start, buffer, 0, at);
            start = 0;
            end = at;
            int read = in.read(buffer, end, buffer.length - end);
            if (read < 0) {
                return end == 0 ? null : take(end, end);
            }
            end += read;
        }
    }

    private String take(int lineEnd, int next) {
        String line = new String(buffer, start, lineEnd - start, ISO_8859_1);
        start = next;
        number++;
        return withoutMark(line);
    }

    static String withoutMark(String line) {
        return line.startsWith(BYTE_ORDER_MARK) ? line.substring(BYTE_ORDER_MARK.length()) : line;
    }
}
