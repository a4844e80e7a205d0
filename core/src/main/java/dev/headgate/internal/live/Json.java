package dev.headgate.internal.live;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.JsonSyntaxException;
import dev.headgate.internal.syntax.Words;
import dev.headgate.live.Release;
import dev.headgate.live.StoreException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Records as JSON, the same in Redis, on disk and in the admin API. Enums are in YAML's words, and times in ISO 8601. */
public final class Json {
    /** The version of stored documents. A reader refuses any that it does not know. */
    public static final int FORMAT = 1;

    /** That of a release which a reader of format 1 would misread. */
    static final int NEWEST_RELEASE_FORMAT = 2;

    private static final Gson GSON = new GsonBuilder()
            .registerTypeAdapter(Instant.class, (JsonSerializer<Instant>)
                    (time, type, context) -> new JsonPrimitive(time.toString()))
            .registerTypeAdapter(Instant.class, (JsonDeserializer<Instant>)
                    (json, type, context) -> Instant.parse(json.getAsString()))
            .registerTypeHierarchyAdapter(Enum.class, (JsonSerializer<Enum<?>>)
                    (constant, type, context) -> new JsonPrimitive(Words.of(constant)))
            .registerTypeHierarchyAdapter(
                    Enum.class, (JsonDeserializer<Enum<?>>) (json, type, context) -> constant(json, (Class<?>) type))
            .create();

    private Json() {}

    public static String write(Object value) {
        return GSON.toJson(value);
    }

    /** Reads a stored document, or throws {@link StoreException}. */
    static <T> T read(String json, Class<T> type) {
        try {
            JsonObject document = JsonParser.parseString(json).getAsJsonObject();
            JsonElement format = document.get("format");
            int newest = type == Release.class ? NEWEST_RELEASE_FORMAT : FORMAT;
            if (!new JsonPrimitive(FORMAT).equals(format) && !new JsonPrimitive(newest).equals(format)) {
                throw new JsonParseException("its format is " + format + ", not " + newest);
            }
            return GSON.fromJson(document, type);
        } catch (JsonSyntaxException e) {
            // Gson would go on to advise on its own settings.
            throw new StoreException("A stored " + type.getSimpleName() + " cannot be read: its JSON is malformed");
        } catch (RuntimeException e) {
            throw new StoreException("A stored " + type.getSimpleName() + " cannot be read", e);
        }
    }

    /** Reads those that can be read, so that one torn or newer document does not hide the others. */
    public static <T> List<T> readAll(List<String> documents, Class<T> type) {
        return documents.stream()
                .flatMap(json -> {
                    try {
                        return Stream.of(read(json, type));
                    } catch (StoreException e) {
                        return Stream.empty();
                    }
                })
                .toList();
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // Gson hands over the type that it has found to be an enum
    private static Enum<?> constant(JsonElement word, Class type) {
        return Words.constant(word.getAsString(), type);
    }
}
