package dev.headgate.server.request;

import dev.headgate.http.RawRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request that someone else has received, and has told its method and target. */
public interface Described extends RawRequest {
    Target target();

    @Override
    default String path() {
        return target().path();
    }

    @Override
    default @Nullable String queryString() {
        return target().query();
    }

    @Override
    default @Nullable String header(String name) {
        return null;
    }

    @Override
    default List<String> headers(String name) {
        String line = header(name);
        return line == null ? List.of() : List.of(line);
    }
}
