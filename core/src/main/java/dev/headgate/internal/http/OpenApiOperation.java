package dev.headgate.internal.http;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operation of an OpenAPI document, in whichever library's model. */
public interface OpenApiOperation {
    /**
     * The schema of a body or of a header.
     *
     * @param type a type of JSON Schema; the items of an array are strings
     */
    record ValueType(String type, String description, Map<String, ValueType> properties) {
        ValueType(String type, String description) {
            this(type, description, Map.of());
        }
    }

    Set<String> statuses();

    /** Adds a response, with its bodies by media type. A body of which no more is known is null. */
    void addResponse(String status, String description, Map<String, @Nullable ValueType> bodies);

    /** The names of a response's headers; null if it only refers to a response that other operations may share. */
    @Nullable
    Set<String> headers(String status);

    void addHeader(String status, String name, ValueType value);
}
