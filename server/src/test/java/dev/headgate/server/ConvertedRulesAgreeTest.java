package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitRequest;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.DescriptorStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Converts seeded configurations, and expects the answers of a naive model of what envoyproxy/ratelimit documents. The
 * model counts no plain request that it refuses. {@code -Dseed=N} tries other configurations.
 */
class ConvertedRulesAgreeTest {
    private static final List<String> KEYS =
            List.of("generic_key", "remote_address", "ip", "httproute/a/rule/0", "X-Api-Key", "é: \"${A}\"");
    private static final List<String> VALUES =
            List.of("a", "ab", "A", "abc", "b/c", "null", "2001:db8::1", "2001:db8::2", "a|b, #c\u00a0\u2028", "");
    private static final List<String> WILDCARDS = List.of("a*", "ab*", "*", "*c", "a*c", "2001:*");
    private static final Map<String, Long> SECONDS = new TreeMap<>(Map.of(
            "second",
            1L,
            "MINUTE",
            60L,
            "Hour",
            3_600L,
            "day",
            86_400L,
            "week",
            604_800L,
            "month",
            2_592_000L,
            "year",
            31_536_000L));

    private record Match(JsonNode node, List<Object> counter) {
        JsonNode limit() {
            return node.path("rate_limit");
        }
    }

    private final Random random = new Random(Long.getLong("seed", 18));
    private final FakeClock clock = new FakeClock(Instant.parse("2027-03-05T10:20:30.500Z"));
    private final List<ArrayNode> domains = new ArrayList<>();
    private final Map<List<Object>, Long> used = new HashMap<>();
    private final Map<String, Integer> seen = new TreeMap<>();

    @Test
    void everyDescriptorGetsTheModelsAnswer(@TempDir Path directory) throws IOException {
        for (int domain = 0; domain < 12; domain++) {
            domains.add(level(0));
            // A domain has a file for each of its first descriptors.
            for (int i = 0; i < domains.get(domain).size(); i++) {
                ObjectNode file = JsonNodeFactory.instance.objectNode().put("domain", "d" + domain);
                file.putArray("descriptors").add(domains.get(domain).get(i));
                Files.writeString(
                        directory.resolve(domain + "-" + i + ".yaml"),
                        file.toString().replace("\u2028", "\\u2028"));
            }
        }
        Run run = Run.of("convert", directory);
        assertThat(run.exitCode()).as(run.err()).isZero();

        try (Envoy envoy = new Envoy(run.out(), clock)) {
            for (int visit = 0; visit < 400; visit++) {
                var request = request();
                for (int repeat = random.nextInt(5); repeat >= 0; repeat--) {
                    compare(request, envoy.call(request));
                }
                clock.advance(Duration.ofSeconds(pick(List.of(0, 0, 0, 1, 20, 700))));
            }
        }
        assertThat(seen)
                .hasSize(7)
                .allSatisfy((kind, count) -> assertThat(count).as(kind).isGreaterThan(10));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private ArrayNode level(int depth) {
        ArrayNode level = JsonNodeFactory.instance.arrayNode();
        List<String> keys = List.of(pick(KEYS), pick(KEYS));
        Set<String> taken = new HashSet<>();
        for (int i = depth == 0 ? 6 : random.nextInt(4); i > 0; i--) {
            String key = pick(keys);
            String value = pick(List.of("", pick(VALUES), pick(WILDCARDS)));
            if (taken.add(key + value)) {
                ObjectNode node = level.addObject().put("key", key).put("value", value);
                node.put("share_threshold", value.contains("*") && random.nextBoolean());
                node.put("shadow_mode", random.nextInt(8) == 0);
                if (random.nextInt(5) > 0) {
                    limit(node.putObject("rate_limit"));
                }
                if (depth < 2 && random.nextInt(3) == 0) {
                    node.set("descriptors", level(depth + 1));
                }
            }
        }
        return level;
    }

    private void limit(ObjectNode limit) {
        if (random.nextInt(6) == 0) {
            limit.put("unlimited", true);
        } else {
            limit.put("unit", pick(List.copyOf(SECONDS.keySet())))
                    .put("requests_per_unit", pick(List.of(0, 2, 5, 9, 30)));
        }
        int name = random.nextInt(3);
        limit.put("name", "n" + name);
        if (random.nextInt(3) == 0) {
            limit.putArray("replaces").addObject().put("name", "n" + (name + 1) % 3);
        }
    }

    /** Mostly along the domain's own keys, with values that may or may not fit. */
    private RateLimitRequest.Builder request() {
        int domain = random.nextInt(domains.size() + 1);
        var request = Envoy.request("d" + domain).setHitsAddend(pick(List.of(0, 1, 1, 3)));
        for (int i = random.nextInt(3); i >= 0; i--) {
            var descriptor = request.addDescriptorsBuilder();
            JsonNode level = domains.get(domain % domains.size());
            do {
                JsonNode node = level.path(random.nextInt(Math.max(1, level.size())));
                String value = node.path("value").asText().replace("*", pick(List.of("", "b", "c")));
                descriptor
                        .addEntriesBuilder()
                        .setKey(node.path("key").asText(pick(KEYS)))
                        .setValue(value.isEmpty() || random.nextInt(4) == 0 ? pick(VALUES) : value);
                level = node.path("descriptors");
            } while (random.nextInt(10) < (level.isEmpty() ? 1 : 7));
        }
        return request;
    }

    private Match match(String domain, RateLimitDescriptor descriptor) {
        int index = Integer.parseInt(domain.substring(1));
        JsonNode none = JsonNodeFactory.instance.missingNode();
        JsonNode level = index < domains.size() ? domains.get(index) : none;
        JsonNode node = none;
        List<Object> counter = new ArrayList<>(List.of(domain));
        for (var entry : descriptor.getEntriesList()) {
            List<JsonNode> ofKey = StreamSupport.stream(level.spliterator(), false)
                    .filter(each -> each.get("key").asText().equals(entry.getKey()))
                    .toList();
            node = Stream.of(
                            ofKey.stream()
                                    .filter(each -> !value(each).isEmpty()
                                            && value(each).equals(entry.getValue())),
                            ofKey.stream()
                                    .filter(each -> value(each).contains("*") && fits(value(each), entry.getValue())),
                            ofKey.stream().filter(each -> value(each).isEmpty()))
                    .flatMap(candidates -> candidates)
                    .findFirst()
                    .orElse(none);
            counter.addAll(
                    List.of(entry.getKey(), node.path("share_threshold").asBoolean() ? value(node) : entry.getValue()));
            level = node.path("descriptors");
        }
        long seconds = SECONDS.getOrDefault(node.at("/rate_limit/unit").asText(), 1L);
        counter.add(clock.epochMillis() / 1000 / seconds);
        return new Match(node, counter);
    }

    private static String value(JsonNode node) {
        return node.get("value").asText();
    }

    private static boolean fits(String wildcard, String value) {
        return value.matches("(?s)" + Pattern.quote(wildcard).replace("*", "\\E.*\\Q"));
    }

    private void compare(RateLimitRequest.Builder request, RateLimitResponse response) {
        List<Match> matches = request.getDescriptorsList().stream()
                .map(descriptor -> match(request.getDomain(), descriptor))
                .toList();
        List<String> replaced = matches.stream()
                .flatMap(match -> match.limit().path("replaces").findValuesAsText("name").stream())
                .toList();
        List<String> kinds =
                matches.stream().map(match -> kind(match, replaced)).toList();
        long hits = Math.max(1, request.getHitsAddend());
        Map<List<Object>, Long> after = new HashMap<>();
        for (int i = 0; i < matches.size(); i++) {
            List<Object> counter = matches.get(i).counter;
            if (kinds.get(i).equals("limited")) {
                after.put(counter, after.getOrDefault(counter, used.getOrDefault(counter, 0L)) + hits);
            }
        }
        List<Code> codes = new ArrayList<>();
        for (Match match : matches) {
            boolean over = after.getOrDefault(match.counter, 0L)
                    > match.limit().path("requests_per_unit").asLong();
            codes.add(over ? Code.OVER_LIMIT : Code.OK);
        }
        boolean refused = codes.contains(Code.OVER_LIMIT);
        if (!refused || hits > 1) {
            used.putAll(after);
        }

        String story = request + " meets " + matches;
        assertThat(response.getOverallCode()).as(story).isEqualTo(refused ? Code.OVER_LIMIT : Code.OK);
        assertThat(response.getStatusesList())
                .as(story)
                .extracting(DescriptorStatus::getCode)
                .isEqualTo(codes);
        for (int i = 0; i < matches.size(); i++) {
            seen.merge(codes.get(i) == Code.OK ? kinds.get(i) : "over", 1, Integer::sum);
            compare(story, kinds.get(i).equals("limited") ? matches.get(i) : null, response.getStatuses(i));
        }
    }

    private void compare(String story, Match limited, DescriptorStatus status) {
        assertThat(status.hasCurrentLimit()).as(story).isEqualTo(limited != null);
        if (limited != null) {
            long limit = limited.limit().get("requests_per_unit").asLong();
            assertThat(List.of(
                            status.getCurrentLimit().getUnit().name(),
                            (long) status.getCurrentLimit().getRequestsPerUnit(),
                            (long) status.getLimitRemaining()))
                    .as(story)
                    .isEqualTo(List.of(
                            limited.limit().get("unit").asText().toUpperCase(Locale.ROOT),
                            limit,
                            Math.max(0, limit - used.getOrDefault(limited.counter, 0L))));
        }
    }

    private static String kind(Match match, List<String> replaced) {
        if (match.limit().isMissingNode()) {
            return match.node.isMissingNode() ? "unknown" : "without a limit";
        }
        if (match.limit().has("unlimited")) {
            return "unlimited";
        }
        if (replaced.contains(match.limit().get("name").asText())) {
            return "replaced";
        }
        return match.node.get("shadow_mode").asBoolean() ? "shadow" : "limited";
    }
}
