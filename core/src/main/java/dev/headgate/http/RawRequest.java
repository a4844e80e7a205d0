package dev.headgate.http;

import dev.headgate.internal.http.RequestPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An adapter's view of a request. Each method is called only if a rule needs it. */
public interface RawRequest {
    String method();

    /** The path within the application, decoded and with dot segments resolved; see {@link RequestPaths}. */
    String path();

    /** The query as it was sent, without the question mark. */
    @Nullable
    String queryString();

    /** The first line of a header. */
    @Nullable
    String header(String name);

    /** All lines of a header, in the order in which they were sent. */
    List<String> headers(String name);

    /** The address at the other end of the connection, or null if the runtime does not tell. */
    @Nullable
    String peer();

    /** The host that the request names, with or without a port. */
    default @Nullable String host() {
        return header("Host");
    }

    /** Whether there is an authenticated user with this role. */
    default boolean hasRole(String role) {
        return false;
    }

    /** The name of the authenticated user. */
    default @Nullable String principal() {
        return null;
    }

    /** A claim of the token by which the user was authenticated. Never one of a token that nobody has verified. */
    default @Nullable String claim(String name) {
        return null;
    }

    /** The whole body, or null if it has more than 65,536 bytes or cannot be had. The handler must still get all of it. */
    default byte @Nullable [] body() {
        return null;
    }

    /** The values of a form's field, where the framework has parsed the form already and left the body empty. */
    default List<String> parameters(String name) {
        return List.of();
    }

    /** A variable of the framework's own path template. */
    default @Nullable String pathParameter(String name) {
        return null;
    }

    /** The framework's request object, if it has one of this type. */
    default <T> @Nullable T unwrap(Class<T> type) {
        return null;
    }
}
