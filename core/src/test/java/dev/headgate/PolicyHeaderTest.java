package dev.headgate;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyHeaderTest {
    @TempDir
    Path history;

    @ParameterizedTest
    @CsvSource({"1000, 0, 1", "1000, 500, 1", "1000, 999, 1", "30, 15, 190"})
    void theHeaderIsBoundedAndListsTheRuleThatRateLimitNames(int count, int tightest, int nameLength) {
        String prefix = "r".repeat(nameLength);
        String rules = IntStream.range(0, count)
                .mapToObj(i ->
                        "{name: %s%d, paths: [/api], limit: %d, per: 1m}".formatted(prefix, i, i == tightest ? 2 : 9))
                .collect(Collectors.joining(","));
        String name = '"' + prefix + tightest + '"';
        try (var trial = new Trial(history, rules)) {
            for (int status : List.of(200, 200, 429)) {
                Trial.Response response = trial.get("/api");

                assertThat(response.status()).isEqualTo(status);
                assertThat(response.headers().get("RateLimit")).startsWith(name + ";");
                String policies = response.headers().get("RateLimit-Policy");
                assertThat(policies.length()).isLessThan(2000);
                assertThat(policies.split(", ?", -1))
                        .doesNotHaveDuplicates()
                        .contains(name + ";q=2;w=60")
                        .allMatch(policy -> policy.matches("\"r+\\d+\";q=\\d;w=60"));
            }
        }
    }
}
