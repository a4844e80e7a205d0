package dev.headgate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * A Lua script.
 *
 * @param source its text
 * @param sha the digest by which Redis knows it
 */
public record Script(String source, String sha) {
    /** Joins resources of this package into one script, since Redis has no {@code require}. */
    static Script load(String... resources) {
        return of(Arrays.stream(resources).map(Script::read).collect(Collectors.joining("\n")));
    }

    static Script of(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
            return new Script(source, HexFormat.of().formatHex(digest));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-1", e);
        }
    }

    private static String read(String resource) {
        try (var in = Objects.requireNonNull(Script.class.getResourceAsStream(resource), "No script " + resource)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
