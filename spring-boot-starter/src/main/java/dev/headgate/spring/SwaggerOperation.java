package dev.headgate.spring;

import dev.headgate.internal.http.OpenApiOperation;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.headers.Header;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operation in Swagger's model, which springdoc uses. */
record SwaggerOperation(Operation operation) implements OpenApiOperation {
    @Override
    public Set<String> statuses() {
        return operation.getResponses() == null
                ? Set.of()
                : operation.getResponses().keySet();
    }

    @Override
    public void addResponse(String status, String description, Map<String, @Nullable ValueType> bodies) {
        var content = new Content();
        bodies.forEach(
                (type, body) -> content.addMediaType(type, new MediaType().schema(body == null ? null : schema(body))));
        operation.setResponses(Objects.requireNonNullElseGet(operation.getResponses(), ApiResponses::new)
                .addApiResponse(
                        status, new ApiResponse().description(description).content(bodies.isEmpty() ? null : content)));
    }

    @Override
    public @Nullable Set<String> headers(String status) {
        ApiResponse response = response(status);
        return response.get$ref() != null
                ? null
                : response.getHeaders() == null
                        ? Set.of()
                        : response.getHeaders().keySet();
    }

    @Override
    public void addHeader(String status, String name, ValueType value) {
        response(status)
                .addHeaderObject(
                        name, new Header().description(value.description()).schema(typed(value)));
    }

    private ApiResponse response(String status) {
        return Objects.requireNonNull(operation.getResponses().get(status));
    }

    private static Schema<?> schema(ValueType value) {
        Schema<?> schema = typed(value);
        schema.setDescription(value.description());
        value.properties().forEach((name, property) -> schema.addProperty(name, schema(property)));
        return schema;
    }

    private static Schema<?> typed(ValueType value) {
        Schema<?> schema = new Schema<>();
        // OpenAPI 3.0 is written from the one, and 3.1 from the other.
        schema.setType(value.type());
        schema.addType(value.type());
        schema.setItems(value.type().equals("array") ? new StringSchema() : null);
        return schema;
    }
}
