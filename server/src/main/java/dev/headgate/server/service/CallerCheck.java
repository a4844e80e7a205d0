package dev.headgate.server.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.rule.ConfigException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets in the programs of this machine, and whoever has the token. */
final class CallerCheck {
    static final String FORWARDED_FOR = "x-forwarded-for";

    private static final String BEARER = "Bearer ";

    private final byte @Nullable [] token;

    CallerCheck(@Nullable String token) {
        if (token != null && !token.matches("[!-~]{16,512}")) {
            throw new ConfigException("the callers' token must be 16 to 512 ASCII characters, with no space");
        }
        this.token = token == null ? null : token.getBytes(UTF_8);
    }

    /** @param header gives a header's value by its name in lower case */
    void check(@Nullable SocketAddress peer, Function<String, @Nullable String> header) {
        if (isLocal(peer, header)) {
            return;
        }
        if (token == null) {
            throw new Refused(403, "Callers outside loopback need a token, and the server was started without one");
        }
        String given = header.apply("authorization");
        if (given == null
                || !given.regionMatches(true, 0, BEARER, 0, BEARER.length())
                || !MessageDigest.isEqual(
                        given.substring(BEARER.length()).strip().getBytes(UTF_8), token)) {
            throw new Refused(401, "Callers outside loopback must send the token as Authorization: Bearer TOKEN");
        }
    }

    /** A proxy or a browser on this machine connects from loopback too, but on behalf of strangers. */
    private static boolean isLocal(@Nullable SocketAddress peer, Function<String, @Nullable String> header) {
        return peer instanceof InetSocketAddress inet
                && inet.getAddress().isLoopbackAddress()
                && Stream.of(FORWARDED_FOR, "forwarded", "x-real-ip", "origin")
                        .allMatch(name -> header.apply(name) == null);
    }
}
