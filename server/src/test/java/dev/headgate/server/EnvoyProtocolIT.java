package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headgate.testbed.Child;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** grpcurl, which shares no code with the server, calls the packaged jar by Envoy's own .proto files. */
@Tag("outside")
class EnvoyProtocolIT {
    private static final String METHOD = "envoy.service.ratelimit.v3.RateLimitService/ShouldRateLimit";
    private static final String PROTO = "envoy/service/ratelimit/v3/rls.proto";

    @TempDir
    static Path directory;

    private static Jar server;

    @BeforeAll
    static void start() throws IOException {
        // Windows of a day, so that nothing expires during the test, however slow the machine is.
        server = Jar.serve(Manual.file("headgate.yaml").replace("per: 1m", "per: 1d"), directory);
        // By the class, since the class path's first copy of a file may be another library's.
        String api = RateLimitRequest.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        assertThat(api).contains("envoyproxy");
        try (FileSystem jar = FileSystems.newFileSystem(URI.create("jar:" + api), Map.of())) {
            extract(jar, PROTO);
        }
    }

    private static void extract(FileSystem jar, String name) throws IOException {
        Path file = directory.resolve(name);
        if (!name.startsWith("google/protobuf/") && !Files.exists(file)) {
            Files.createDirectories(file.getParent());
            String text = Files.readString(Files.copy(jar.getPath(name), file));
            for (MatchResult imported : Pattern.compile("(?m)^import \"(.*)\";")
                    .matcher(text)
                    .results()
                    .toList()) {
                extract(jar, imported.group(1));
            }
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static String grpcurl(String method, String... options) {
        List<String> command = new ArrayList<>(List.of("grpcurl", "-plaintext", "-emit-defaults"));
        command.addAll(List.of(options));
        command.addAll(List.of("127.0.0.1:" + server.grpcPort(), method));
        return Child.run(command);
    }

    private static String call(String json, String... options) {
        List<String> all = new ArrayList<>(List.of(options));
        all.addAll(List.of("-import-path", directory.toString(), "-proto", PROTO, "-d", json.replace('\'', '"')));
        return grpcurl(METHOD, all.toArray(String[]::new));
    }

    private static String request(int hits, String... descriptors) {
        return "{'domain': 'edge', 'hits_addend': " + hits + ", 'descriptors': " + List.of(descriptors) + "}";
    }

    /** A descriptor's entries, from keys and values. */
    private static String entries(String... pairs) {
        List<String> entries = new ArrayList<>();
        for (int i = 0; i < pairs.length; i += 2) {
            entries.add("{'key': '" + pairs[i] + "', 'value': '" + pairs[i + 1] + "'}");
        }
        return "{'entries': " + entries + "}";
    }

    private static long remaining(String user) {
        return Wire.post(server.port(), "/v1/acquire", "{'rule': 'search', 'cost': 0, 'key': '" + user + "'}")
                .json()
                .get("remaining")
                .asLong();
    }

    @Test
    void theManualsCallWorksThroughReflection() {
        String command = Manual.file("envoy.md", "descriptors.json");
        JsonNode answer =
                Wire.json(grpcurl(METHOD, "-d", command.substring(command.indexOf('{'), command.lastIndexOf('\''))));

        assertThat(answer.get("overall_code").asText()).isEqualTo("OK");
        assertThat(answer.findValuesAsText("name")).containsExactly("per-address", "search");
        assertThat(answer.findValuesAsText("limit_remaining")).containsExactly("98", "18");
        assertThat(answer.findValuesAsText("unit")).containsOnly("DAY");
        assertThat(answer.findValuesAsText("value")).anyMatch(value -> value.startsWith("\"search\";r=18;t="));
        assertThat(grpcurl("grpc.health.v1.Health/Check")).contains("\"SERVING\"");
    }

    @Test
    void eachDescriptorGetsItsStatusAndARejectionChargesNone() {
        call(request(20, entries("user", "spent")));
        JsonNode answer = Wire.json(call(request(0, entries("user", "fresh"), entries("user", "spent"))));

        assertThat(answer.get("overallCode").asText()).isEqualTo("OVER_LIMIT");
        assertThat(answer.findValuesAsText("code")).containsExactly("OK", "OVER_LIMIT");
        assertThat(answer.findValuesAsText("limitRemaining")).containsExactly("20", "0");
        assertThat(answer.findValuesAsText("key")).contains("Retry-After", "RateLimit");
        assertThat(remaining("fresh")).isEqualTo(20);
    }

    @Test
    void aDescriptorsOwnHitsWinAndRepeatsAddUp() {
        String own = entries("generic_key", "search", "user", "twice").replace("]}", "], 'hits_addend': 7}");
        call(request(0, own, entries("user", "twice")));

        assertThat(remaining("twice")).isEqualTo(12);
        assertThat(call(request(0, own.replace(": 7", ": '18446744073709551615'"))))
                .contains("OVER_LIMIT");
    }

    @Test
    void anAddressMeetsTheCounterOfForwardAuth() {
        call(request(5, entries("rule", "login", "remote_address", "2001:db8::1")));

        assertThat(Wire.get(
                                server.port(),
                                "/check",
                                "X-Forwarded-Method: POST",
                                "X-Forwarded-Uri: /login",
                                "X-Forwarded-For: 2001:db8::2")
                        .status())
                .isEqualTo(429);
    }

    @Test
    void aBadCallGetsAStatusWithItsCauseAndChargesNothing() {
        String good = entries("user", "innocent");

        assertThat(call(request(1, good).replace("edge", ""))).contains("InvalidArgument", "domain");
        assertThat(call(request(1, Collections.nCopies(1025, good).toArray(String[]::new))))
                .contains("InvalidArgument", "1 to 1024");
        assertThat(remaining("innocent")).isEqualTo(20);
    }

    @Test
    void aCallThroughAProxyNeedsTheToken() {
        String request = request(1, entries("user", "proxied"));
        String proxied = "x-forwarded-for: 203.0.113.1";

        assertThat(call(request, "-H", proxied)).contains("Unauthenticated");
        assertThat(call(request, "-H", proxied, "-H", "authorization: Bearer " + Servers.TOKEN))
                .contains("\"limitRemaining\": 19");
    }
}
