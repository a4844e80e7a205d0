package dev.headgate.jaxrs.internal;

import dev.headgate.internal.http.OpenApiOperation;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Content;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.media.Schema.SchemaType;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.responses.APIResponses;
import org.jspecify.annotations.Nullable;

/**
 * An operation in the model of MicroProfile OpenAPI 3 or 4. Its responses are replaced by changed copies, because the
 * server may be walking them on another thread.
 */
record MicroProfileOperation(Operation operation) implements OpenApiOperation {
    @Override
    public Set<String> statuses() {
        APIResponses responses = operation.getResponses();
        return responses == null
                ? Set.of()
                : orEmpty(responses.getAPIResponses()).keySet();
    }

    @Override
    public void addResponse(String status, String description, Map<String, @Nullable ValueType> bodies) {
        Content content = OASFactory.createContent();
        bodies.forEach((type, body) ->
                content.addMediaType(type, OASFactory.createMediaType().schema(body == null ? null : schema(body))));
        APIResponse response = OASFactory.createAPIResponse().description(description);
        put(status, bodies.isEmpty() ? response : response.content(content));
    }

    @Override
    public @Nullable Set<String> headers(String status) {
        APIResponse response = operation.getResponses().getAPIResponse(status);
        return response.getRef() != null ? null : orEmpty(response.getHeaders()).keySet();
    }

    @Override
    public void addHeader(String status, String name, ValueType value) {
        APIResponse old = operation.getResponses().getAPIResponse(status);
        APIResponse copy =
                OASFactory.createAPIResponse().description(old.getDescription()).content(old.getContent());
        orEmpty(old.getLinks()).forEach(copy::addLink);
        orEmpty(old.getExtensions()).forEach(copy::addExtension);
        orEmpty(old.getHeaders()).forEach(copy::addHeader);
        put(
                status,
                copy.addHeader(
                        name,
                        OASFactory.createHeader()
                                .description(value.description())
                                .schema(typed(value.type()))));
    }

    private void put(String status, APIResponse response) {
        APIResponses old = operation.getResponses();
        APIResponses copy = OASFactory.createAPIResponses();
        if (old != null) {
            orEmpty(old.getAPIResponses()).forEach(copy::addAPIResponse);
            orEmpty(old.getExtensions()).forEach(copy::addExtension);
        }
        operation.setResponses(copy.addAPIResponse(status, response));
    }

    private static <T> Map<String, T> orEmpty(@Nullable Map<String, T> members) {
        return members == null ? Map.of() : members;
    }

    private static Schema schema(ValueType value) {
        Schema schema = typed(value.type()).description(value.description());
        value.properties().forEach((name, property) -> schema.addProperty(name, schema(property)));
        return schema;
    }

    private static Schema typed(String name) {
        SchemaType type = SchemaType.valueOf(name.toUpperCase(Locale.ROOT));
        Schema schema = OASFactory.createSchema();
        try {
            Schema.class.getMethod("setType", SchemaType.class).invoke(schema, type);
        } catch (ReflectiveOperationException sinceVersion4) {
            schema.addType(type);
        }
        return type == SchemaType.ARRAY ? schema.items(typed("string")) : schema;
    }
}
