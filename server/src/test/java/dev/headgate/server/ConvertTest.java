package dev.headgate.server;

import static dev.headgate.server.Envoy.descriptor;
import static dev.headgate.server.Envoy.request;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConvertTest {
    private static final String ONE_A_DAY = "rate_limit: {unit: day, requests_per_unit: 1}";

    @TempDir
    Path directory;

    private Run convert(String yaml, String... option) throws IOException {
        Path file = Files.writeString(directory.resolve("config.yaml"), yaml);
        return option.length == 0 ? Run.of("convert", file) : Run.of("convert", file, option[0]);
    }

    @Test
    void theManualsExampleIsWhatTheCommandPrints() throws IOException {
        Run run = convert(Manual.file("envoy.md", "ratelimit.yaml"));

        assertThat(run.exitCode()).isZero();
        assertThat(run.out()).endsWith(Manual.file("envoy.md", "converted.yaml"));
    }

    @Test
    void aConfigMapWithAnchorsAndEmptyFieldsIsRead() throws IOException {
        Run run = convert("""
                kind: ConfigMap
                metadata: {name: ratelimit-config}
                data:
                  config.yaml: |
                    name: default/eg/http
                    domain: default/eg/http
                    descriptors:
                      - key: httproute/default/x/rule/0/match/0
                        value: httproute/default/x/rule/0/match/0
                        rate_limit: null
                        shadow_mode: no
                        descriptors:
                          - key: rule-0-match-0
                            value: ""
                            rate_limit: &one {requests_per_unit: 1, unit: HOUR, unlimited: false, name: "", replaces: []}
                          - key: port
                            value: 0443
                            rate_limit: {<<: *one, requests_per_unit: 0}
                ---
                """);
        String route = "httproute/default/x/rule/0/match/0";

        assertThat(run.err()).isEmpty();
        try (Envoy envoy = new Envoy(run.out(), new FakeClock())) {
            var ada = descriptor(route + "=" + route, "rule-0-match-0=ada");
            assertThat(envoy.passes("default/eg/http", ada)).isTrue();
            assertThat(envoy.passes("default/eg/http", ada)).isFalse();
            assertThat(envoy.passes("default/eg/http", descriptor(route + "=" + route, "port=0443")))
                    .isFalse();
        }
    }

    @Test
    void whatCannotBeConvertedIsNamedWithItsLineAndTheRestStillWorks() throws IOException {
        Run run = convert("""
                domain: d
                descriptors:
                  - {key: a, quota_mode: true, %1$s}
                  - {key: b, metadata: {x: y}, detailed_metric: true, %1$s}
                  - {key: 'c*', %1$s}
                  - {key: d, rate_limit: {unit: day, requests_per_unit: 4294967295, replaces: [{name: nobody}]}}
                  - %2$s{key: e, %1$s}%3$s
                ---
                kind: Deployment
                """.formatted(ONE_A_DAY, "{key: e, descriptors: [".repeat(8), "]}".repeat(8)));

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.err())
                .contains("line 3: quota_mode", "line 4: the field 'metadata'", "line 4: detailed_metric")
                .contains("line 5: a wildcard in the key", "line 6: a limit above", "line 6: replaces: no limit")
                .contains("line 7: a limit by over 8", "line 9: a resource of the kind 'Deployment'");
        assertThat(run.out().lines().filter(line -> line.startsWith("# Not converted: ")))
                .hasSize(6);
        try (Envoy envoy = new Envoy(run.out(), new FakeClock())) {
            assertThat(envoy.passes("d", descriptor("b=1"))).isTrue();
            assertThat(envoy.passes("d", descriptor("b=1"))).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "[{key: a}, {key: a}]|given twice",
                "[{value: a}]|key: is missing",
                "[{key: a, rate_limit: {unit: fortnight}}]|'fortnight' is not second",
                "[{key: a, rate_limit: {unit: day, unlimited: true}}]|takes no unit",
                "[{key: a, rate_limit: {unit: day, requests_per_unit: -1}}]|not a whole number",
                "[{key: a, rate_limit: {unit: day, name: n, replaces: [{name: n}]}}]|another limit",
                "[{key: a, value: b, share_threshold: true}]|needs a value with *",
                "[{key: a, shadow_mode: maybe}]|expected true or false",
                "&loop [{key: a, descriptors: *loop}]|32 deep",
                "[{key: a]|expected"
            })
    void aFileThatTheServiceWouldRefuseIsAnError(String descriptors, String cause) throws IOException {
        Run run = convert("domain: d\ndescriptors: " + descriptors);

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("config.yaml line 2: ", cause);
        assertThat(run.out()).isEmpty();
    }

    @Test
    void secretsStayOutOfNamesAndKeys() throws IOException {
        Run run = convert(
                "domain: d\ndescriptors: [{key: authorization, value: hunter2, %1$s}, {key: authorization, %1$s}]"
                        .formatted(ONE_A_DAY));

        assertThat(run.out()).containsOnlyOnce("hunter2").contains("by: [authorization-secret]");
        assertThat(Run.of("validate", Files.writeString(directory.resolve("headgate.yaml"), run.out()))
                        .out())
                .contains("is valid, with 2 rules")
                .doesNotContain("hunter2");
    }

    @Test
    void monthsMayBeTheCalendars() throws IOException {
        Run run = convert(
                "domain: d\ndescriptors: [{key: a, " + ONE_A_DAY.replace("day", "month") + "}]", "--calendar-months");
        FakeClock clock = new FakeClock(Instant.parse("2027-02-28T23:59:00Z"));

        try (Envoy envoy = new Envoy(run.out(), clock)) {
            assertThat(envoy.call(request("d", descriptor("a=1")))
                            .getStatuses(0)
                            .getCurrentLimit()
                            .getUnit())
                    .isEqualTo(RateLimitResponse.RateLimit.Unit.MONTH);
            assertThat(envoy.passes("d", descriptor("a=1"))).isFalse();
            clock.advance(Duration.ofMinutes(2));
            assertThat(envoy.passes("d", descriptor("a=1"))).isTrue();
        }
    }
}
