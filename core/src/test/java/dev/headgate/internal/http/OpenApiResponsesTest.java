package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.http.Rejection;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.rule.LayeredRules;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiResponsesTest {
    private final Extensions extensions = new Extensions();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            headers: standard | per: 1m                      | {200=[RateLimit, RateLimit-Policy], 429=[problem, Retry-After, RateLimit, RateLimit-Policy]}
            headers: legacy   | per: 1m, fallback: stale     | {200=[X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset]}
            headers: standard | per: 1m, mode: shadow        | {200=[]}
            headers: standard | algorithm: adaptive          | {200=[], 503=[problem, Retry-After]}
            headers: off      | per: 1m                      | {200=[], 429=[problem, Retry-After]}
            headers: off      | per: 1m, queue: 1s           | {200=[], 429=[problem, Retry-After], 503=[problem, Retry-After]}
            headers: off      | per: 1m, onFailure: deny     | {200=[], 429=[problem, Retry-After]}
            headers: off      | per: 1m, by: user, whenMissing: reject | {200=[], 400=[problem], 429=[problem, Retry-After]}
            headers: off      | per: 1m, reply: {contentType: text/html, body: Later} | {200=[], 429=[text/html, Retry-After]}
            """)
    void anOperationGetsWhatItsRuleCanAnswer(String settings, String fields, String expected) {
        assertThat(describe(settings, fields)).hasToString(expected);
    }

    @Test
    void onlyARuleThatDeniesWithoutItsMasterAnswers503InAFleet() {
        String fleet = "redis: {master: 'redis://127.0.0.1:1', namespace: shop}";

        assertThat(describe(fleet, "per: 1m, consistency: exact")).containsOnlyKeys("200", "429", "503");
        assertThat(describe(fleet, "per: 1m")).containsOnlyKeys("200", "429");
    }

    @Test
    void theBodyOfTheApplicationsOwnRejectionIsNotKnown() {
        extensions.rejection = Rejection::standard;

        assertThat(describe("headers: off", "per: 1m")).hasToString("{200=[], 429=[Retry-After]}");
    }

    /** The bodies and then the headers of each response. */
    private Map<String, Set<String>> describe(String settings, String fields) {
        ConfigFile file = ConfigFile.parse(settings + "\nrules: [{name: r, limit: 5, " + fields + "}]", "test");
        Map<String, Set<String>> responses = new TreeMap<>(Map.of("200", new LinkedHashSet<>()));
        new OpenApiResponses(file.settings(), extensions)
                .describe(
                        new LayeredRules()
                                .replace(LayeredRules.Layer.FILE, file.rules())
                                .all(),
                        new OpenApiOperation() {
                            @Override
                            public Set<String> statuses() {
                                return responses.keySet();
                            }

                            @Override
                            public void addResponse(String status, String description, Map<String, ValueType> bodies) {
                                responses.put(status, new LinkedHashSet<>());
                                bodies.keySet()
                                        .forEach(type -> headers(status)
                                                .add(type.replace("application/problem+json", "problem")));
                            }

                            @Override
                            public Set<String> headers(String status) {
                                return responses.get(status);
                            }

                            @Override
                            public void addHeader(String status, String name, ValueType value) {
                                headers(status).add(name);
                            }
                        });
        return responses;
    }
}
