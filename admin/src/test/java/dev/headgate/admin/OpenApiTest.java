package dev.headgate.admin;

import static java.util.Locale.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.headgate.testbed.Poll;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Holds the description to what a running servlet takes and answers. */
class OpenApiTest {
    private final Set<String> called = new HashSet<>(List.of("get /api/openapi.yaml"));
    private JsonObject description;
    private Site site;

    @Test
    void everyOperationIsDescribedAndAnswersAsDescribed(@TempDir Path history) {
        try (var started = new Site(
                "{history: " + history
                        + ", rules: [{name: api, limit: 1, limitFrom: contract, per: 1h, by: [user]}, {name: month, limit: 9, calendar: month}]}")) {
            site = started;
            String yaml = Site.send(site.api(Site.VIEWER, "openapi.yaml")).body();
            description = new Gson()
                    .toJsonTree(new Load(LoadSettings.builder().build()).loadFromString(yaml))
                    .getAsJsonObject();
            String rules = "rules: [{name: api, limit: 2}]";
            post("rules/diff", Map.of("toVersion", 0), Map.of("rules", rules, "canaryPercent", 10));
            post(
                    "rules",
                    Map.of(
                            "rules",
                            rules,
                            "baseVersion",
                            0,
                            "reason",
                            "r",
                            "canaryPercent",
                            10,
                            "startsAt",
                            "2999-01-01T00:00:00+02:00",
                            "endsAt",
                            "2999-02-01T00:00:00Z"));
            post("rules/promote", Map.of("baseVersion", 1, "reason", "r", "canaryPercent", 20));
            Poll.until(
                    "a key is hot and rejected",
                    () -> !site.headgate.tryAcquire("api", "bob").allowed()
                            && !site.get("hot-keys").getAsJsonArray().isEmpty());
            List.of("session", "fleet", "hot-keys", "rules", "rules/history").forEach(this::get);
            post("rejections/search", Map.of("find", "bob"));
            post("keys/lookup", Map.of("rule", "api", "key", "bob"));
            post("keys/reset", Map.of("rule", "api", "key", "bob", "reason", "r"));
            post("keys/invalidate", Map.of("rule", "api", "key", "bob"), Map.of("rule", "api"));
            post("rules/rollback", Map.of("baseVersion", 2, "toVersion", 0, "reason", "r"));
            post("keys/limit", Map.of("rule", "api", "key", "bob", "limit", 7, "reason", "r"));
            post("rules/draft", Map.of("rules", "rules: []", "rule", "api", "limit", 7));
            answered("get", "rules/changes", site.get("rules/changes?version=4"));
            Map<String, ?> range = Map.of("ranges", List.of("203.0.113.0/24"), "reason", "r");
            Map<String, ?> key = Map.of("rule", "api", "key", "bob", "reason", "r");
            post("blocks", forAnHour(range), forAnHour(key));
            get("blocks");
            post("blocks/lift", range, key);
            get("audit");
            site.headgate.tryAcquire("month", "bob");
            called.add("get /api/usage");
            conforms(
                    "usage",
                    site.get("usage?rule=month"),
                    at(
                            description,
                            "paths",
                            "/api/usage",
                            "get",
                            "responses",
                            "200",
                            "content",
                            "application/jsonl",
                            "schema"));

            assertThat(new Api(site.headgate).operations())
                    .map(operation -> operation.method().toLowerCase(ROOT) + " " + operation.path())
                    .containsExactlyInAnyOrderElementsOf(called);
            assertThat(at(description, "paths").entrySet())
                    .flatMap(path -> path.getValue().getAsJsonObject().keySet().stream()
                            .map(method -> method + " " + path.getKey())
                            .toList())
                    .containsExactlyInAnyOrderElementsOf(called);
        }
    }

    private void get(String path) {
        answered("get", path, site.get(path));
    }

    private static Map<String, ?> forAnHour(Map<String, ?> body) {
        Map<String, Object> longer = new HashMap<>(body);
        longer.put("duration", "1h");
        return longer;
    }

    /** Between them, the bodies have every field. */
    @SafeVarargs
    private void post(String path, Map<String, ?>... bodies) {
        JsonObject schema = at(
                description, "paths", "/api/" + path, "post", "requestBody", "content", "application/json", "schema");
        Set<String> sent = new HashSet<>();
        for (Map<String, ?> body : bodies) {
            sent.addAll(body.keySet());
            answered("post", path, site.post(path, body));
        }
        assertThat(sent).isEqualTo(at(schema, "properties").keySet());
    }

    private void answered(String method, String path, JsonElement answer) {
        called.add(method + " /api/" + path);
        conforms(
                path,
                answer,
                at(
                        description,
                        "paths",
                        "/api/" + path,
                        method,
                        "responses",
                        "200",
                        "content",
                        "application/json",
                        "schema"));
    }

    private void conforms(String where, JsonElement value, JsonObject schema) {
        switch (schema.get("type").getAsString()) {
            case "array" -> value.getAsJsonArray().forEach(item -> conforms(where, item, at(schema, "items")));
            case "object" -> {
                if (schema.has("properties")) {
                    Map<String, JsonElement> members = value.getAsJsonObject().asMap();
                    schema.getAsJsonArray("required")
                            .forEach(name -> assertThat(members).as(where).containsKey(name.getAsString()));
                    assertThat(members.keySet())
                            .as(where)
                            .isSubsetOf(at(schema, "properties").keySet());
                    members.forEach(
                            (name, member) -> conforms(where + "." + name, member, at(schema, "properties", name)));
                }
            }
            case "string" ->
                assertThat(value.getAsJsonPrimitive().isString()).as(where).isTrue();
            case "boolean" ->
                assertThat(value.getAsJsonPrimitive().isBoolean()).as(where).isTrue();
            default ->
                assertThat(value.getAsJsonPrimitive().isNumber()).as(where).isTrue();
        }
        if (schema.has("enum")) {
            assertThat(schema.getAsJsonArray("enum")).as(where).contains(value);
        }
    }

    /** Walks down, following references. */
    private JsonObject at(JsonObject from, String... names) {
        JsonObject node = from;
        for (String name : names) {
            node = node.getAsJsonObject(name);
            if (node.has("$ref")) {
                node = at(
                        description, node.get("$ref").getAsString().substring(2).split("/"));
            }
        }
        return node;
    }
}
