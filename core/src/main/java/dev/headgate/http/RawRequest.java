package dev.headgate.http;

import dev.headgate.internal.http.RequestPaths;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An adapter's view of a request. Each method is called only if a rule needs it, and none may read the body. */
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

    /** A variable of the framework's own path template. */
    default @Nullable String pathParameter(String name) {
        return null;
    }

    /** The framework's request object, if it has one of this type. */
    default <T> @Nullable T unwrap(Class<T> type) {
        return null;
    }
}
