package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.ConfigException;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.security.Principal;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may use the admin API: holders of named tokens, and users in the container's roles. Immutable.
 *
 * <pre>{@code Access.none().token("deploy", Role.EDITOR, secret).containerRole("support", Role.VIEWER)}</pre>
 */
public final class Access {
    /** The environment variable that holds tokens, in the form that {@link #tokens} reads. */
    public static final String TOKENS_VARIABLE = "HEADGATE_ADMIN_TOKENS";

    private static final Pattern SECRET = Pattern.compile("[!-~]{16,512}");
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}@._ -]{1,100}");
    private static final String BEARER = "Bearer ";
    private static final int TOKEN_BYTES = 24;

    private record Token(Caller caller, String secret) {}

    private record ContainerRole(String name, Role role) {}

    private final List<Token> tokens;
    private final List<ContainerRole> roles;

    private Access(List<Token> tokens, List<ContainerRole> roles) {
        this.tokens = tokens;
        this.roles = roles;
    }

    /** Lets nobody in. */
    public static Access none() {
        return new Access(List.of(), List.of());
    }

    /** Makes a random secret, safe to put in a URL. */
    public static String generateToken() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        return "hg_" + Base64.getUrlEncoder().encodeToString(random);
    }

    /** Also lets in whoever sends {@code Authorization: Bearer} and the secret. The audit log shows the name. */
    public Access token(String name, Role role, String secret) {
        if (!NAME.matcher(name).matches()) {
            throw new ConfigException("admin token: a name is 1 to 100 letters, digits, spaces or any of @._-");
        }
        if (!SECRET.matcher(secret).matches()) {
            throw new ConfigException(
                    "admin token " + Words.quote(name) + ": a secret is 16 to 512 ASCII characters, with no space");
        }
        if (tokens.stream().anyMatch(token -> token.secret().equals(secret))) {
            throw new ConfigException("admin token " + Words.quote(name) + ": another token has the same secret");
        }
        return new Access(plus(tokens, new Token(new Caller(name, role), secret)), roles);
    }

    /** Adds tokens written as {@code name:role:secret}, with commas or line breaks between them. Null adds none. */
    public Access tokens(@Nullable String list) {
        Access access = this;
        for (String entry : items(list)) {
            String[] parts = entry.split("\\s*:\\s*", 3);
            // The entry stays out of the message: any part of it may be the secret.
            if (parts.length < 3 || !parts[1].matches("(?i)viewer|editor")) {
                throw new ConfigException("admin tokens: write each as name:viewer:secret or name:editor:secret");
            }
            access = access.token(parts[0], parts[1].equalsIgnoreCase("editor") ? Role.EDITOR : Role.VIEWER, parts[2]);
        }
        return access;
    }

    /** Also lets in the users whom the container has put in this role, or in any of several with commas between. */
    public Access containerRole(@Nullable String names, Role role) {
        List<ContainerRole> more = roles;
        for (String name : items(names)) {
            more = plus(more, new ContainerRole(name, role));
        }
        return new Access(tokens, more);
    }

    /** Whether nobody is let in. */
    public boolean isEmpty() {
        return tokens.isEmpty() && roles.isEmpty();
    }

    Caller identify(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            byte[] given = header.substring(BEARER.length()).strip().getBytes(UTF_8);
            for (Token token : tokens) {
                if (MessageDigest.isEqual(given, token.secret().getBytes(UTF_8))) {
                    return token.caller();
                }
            }
        }
        // A bearer token that is none of ours may be one that the container has accepted.
        Principal user = request.getUserPrincipal();
        if (user == null || roles.isEmpty()) {
            throw new Problem(401, "Send a valid admin token as Authorization: Bearer TOKEN");
        }
        return roles.stream()
                .filter(role -> request.isUserInRole(role.name()))
                .map(ContainerRole::role)
                .max(Role::compareTo)
                .map(role -> new Caller(user.getName(), role))
                .orElseThrow(() -> new Problem(403, "You have neither a viewer's nor an editor's role"));
    }

    private static List<String> items(@Nullable String list) {
        return Stream.ofNullable(list)
                .flatMap(Pattern.compile("[,\\r\\n]")::splitAsStream)
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static <T> List<T> plus(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }
}
