package dev.headgate.server.replay;

import dev.headgate.server.request.Described;
import dev.headgate.server.request.Target;
import java.util.HexFormat;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One line of an access log, as the request that it was.
 *
 * @param rest reads a header out of the line, which is done only if a rule asks
 */
record LogLine(
        String peer,
        @Nullable String principal,
        long epochNanos,
        String method,
        Target target,
        int status,
        Function<String, @Nullable String> rest)
        implements Described {

    /** Whether the client is written with nothing but the characters of an address and a port. */
    boolean hasAddress() {
        for (int i = 0; i < peer.length(); i++) {
            char c = peer.charAt(i);
            if (!HexFormat.isHexDigit(c) && ".:[]".indexOf(c) < 0) {
                return false;
            }
        }
        return !peer.isEmpty();
    }

    @Override
    public @Nullable String header(String name) {
        return rest.apply(name);
    }
}
