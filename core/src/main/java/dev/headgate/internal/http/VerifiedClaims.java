package dev.headgate.internal.http;

import java.lang.reflect.Method;
import java.net.URL;
import java.security.Principal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The claims of the token that an authenticated principal stands for. No token is parsed here, so one that nobody has
 * verified has none. The libraries are optional, and are called by name.
 */
public final class VerifiedClaims {
    private static final String SPRING = "org.springframework.security.";

    private static final Getter MICROPROFILE = new Getter("org.eclipse.microprofile.jwt.JsonWebToken#getClaim");
    private static final Getter PRINCIPAL = new Getter(SPRING + "core.Authentication#getPrincipal");
    private static final Getter ALL_CLAIMS = new Getter(
            SPRING + "oauth2.server.resource.authentication.AbstractOAuth2TokenAuthenticationToken#getTokenAttributes",
            SPRING + "oauth2.core.ClaimAccessor#getClaims",
            SPRING + "oauth2.core.OAuth2AuthenticatedPrincipal#getAttributes");
    private static final Getter UNBOXED =
            new Getter("jakarta.json.JsonString#getString", "jakarta.json.JsonNumber#bigDecimalValue");

    private VerifiedClaims() {}

    /** Returns a claim that is one text, number or boolean, or a list of one; otherwise null. */
    public static @Nullable String of(@Nullable Principal user, String name) {
        Object all = ALL_CLAIMS.on(user);
        Object claim = (all != null ? all : ALL_CLAIMS.on(PRINCIPAL.on(user))) instanceof Map<?, ?> claims
                ? claims.get(name)
                : MICROPROFILE.on(user, name);
        Object one = claim instanceof Collection<?> list && list.size() == 1
                ? list.iterator().next()
                : claim;
        Object plain = one instanceof String || one instanceof Number || one instanceof Boolean || one instanceof URL
                ? one
                : UNBOXED.on(one);
        return plain == null ? null : plain.toString();
    }

    /** The first of some methods that a class has. Its values are of the JDK's types, so they pin no class loader. */
    private static final class Getter extends ClassValue<Optional<Method>> {
        private final List<String> names;

        Getter(String... names) {
            this.names = List.of(names);
        }

        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            return names.stream()
                    .flatMap(name -> Inheritance.of(type).stream()
                            .filter(owner -> name.startsWith(owner.getName() + "#"))
                            .flatMap(owner -> Stream.of(owner.getMethods()))
                            .filter(method -> name.endsWith("#" + method.getName()))
                            .filter(method ->
                                    Stream.of(method.getParameterTypes()).allMatch(String.class::equals)))
                    .findFirst();
        }

        @Nullable
        Object on(@Nullable Object target, Object... arguments) {
            Method method = target == null ? null : get(target.getClass()).orElse(null);
            try {
                return method == null ? null : method.invoke(target, arguments);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("A token did not tell its claims", e);
            }
        }
    }
}
