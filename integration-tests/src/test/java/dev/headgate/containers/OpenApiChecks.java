package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.testbed.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;

/** What the document of MicroProfile OpenAPI says of the application of {@link RestSuite}. */
record OpenApiChecks(JsonObject paths) {
    static void assertLimitsAreShownAt(String path) throws IOException {
        URLConnection call = URI.create("http://" + Ports.LOOPBACK + ":"
                        + EmbeddedContainer.running().port() + path)
                .toURL()
                .openConnection();
        call.setRequestProperty("Accept", "application/json");
        try (InputStream body = call.getInputStream()) {
            String text = new String(body.readAllBytes(), StandardCharsets.UTF_8);
            new OpenApiChecks(member(JsonParser.parseString(text).getAsJsonObject(), "paths")).assertAll();
        }
    }

    private void assertAll() {
        JsonObject limited = responses("get", "items/one");
        assertThat(limited.keySet()).contains("429").doesNotContain("400", "503");
        assertThat(headers(limited, "429")).containsOnly("Retry-After", "RateLimit", "RateLimit-Policy");
        String usual = limited.has("200") ? "200" : "default";
        assertThat(headers(limited, usual)).containsOnly("RateLimit", "RateLimit-Policy");
        assertThat(member(limited, usual, "content").keySet()).isNotEmpty();
        assertThat(member(limited, "429", "headers", "Retry-After", "schema").toString())
                .contains("\"integer\"");
        assertThat(member(
                                limited,
                                "429",
                                "content",
                                "application/problem+json",
                                "schema",
                                "properties",
                                "violated-policies")
                        .toString())
                .contains("\"array\"", "\"string\"");

        List<String> indirect = List.of(
                "contract/on-interface",
                "contract/on-implementation",
                "cats",
                "parent/limited-child",
                "parent/limited-locator",
                "parent/limited-between/child");
        // The documents of these two leave out some or all of those paths.
        boolean partial = System.getProperty("container").matches("helidon|payara");
        assertThat(indirect)
                .filteredOn(path -> !partial || paths.has(base() + path))
                .allSatisfy(path ->
                        assertThat(responses("get", path).keySet()).as(path).contains("429"));
        assertThat(responses("get", "items/keyed").keySet()).contains("400", "429");
        assertThat(responses("get", "brochure/pages/{number}").keySet())
                .contains("503")
                .doesNotContain("429");
        assertThat(responses("post", "brochure/own").toString()).doesNotContain("429", "RateLimit");
        assertThat(responses("get", "brochure/cats").toString()).doesNotContain("429", "RateLimit");

        JsonObject own = responses("get", "brochure/own");
        assertThat(member(own, "429").toString()).contains("Slow down", "Ours").doesNotContain("problem+json");
        assertThat(headers(own, "429")).containsOnly("retry-after", "RateLimit", "RateLimit-Policy");
    }

    private JsonObject responses(String verb, String path) {
        // Payara keeps the patterns of variables.
        String listed = paths.keySet().stream()
                .filter(each -> each.replace(": [0-9]{1,3}", "").equals(base() + path))
                .findFirst()
                .orElse(base() + path);
        return member(paths, listed, verb, "responses");
    }

    /** Runtimes differ in what they put before a resource's path. */
    private String base() {
        return paths.keySet().stream()
                .filter(listed -> listed.endsWith("/items/one"))
                .findFirst()
                .orElseThrow()
                .replace("items/one", "");
    }

    private static Set<String> headers(JsonObject responses, String status) {
        return member(responses, status, "headers").keySet();
    }

    private static JsonObject member(JsonObject object, String... names) {
        JsonObject inner = object;
        for (String name : names) {
            assertThat(inner.keySet()).contains(name);
            inner = inner.getAsJsonObject(name);
        }
        return inner;
    }
}
