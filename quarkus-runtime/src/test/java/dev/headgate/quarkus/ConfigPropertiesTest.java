package dev.headgate.quarkus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ConfigPropertiesTest {
    @Test
    void aVariableReplacesAListThatWasGivenItemByItem() {
        try (Headgate headgate = build(
                Map.of("headgate.trusted-proxies[0]", "10.0.0.0/8", "headgate.trusted-proxies", "10.0.0.0/8"),
                Map.of("HEADGATE_TRUSTED_PROXIES", "192.168.0.0/16"))) {
            assertThat(headgate.settings().trustedProxies()).containsExactly("192.168.0.0/16");
        }
    }

    @Test
    void aVariableReachesANestedField() {
        try (Headgate headgate = build(
                Map.of(
                        "headgate.rules[0].name",
                        "r",
                        "headgate.rules[0].limit",
                        "1",
                        "headgate.rules[0].per",
                        "1m",
                        "headgate.rules[0].when.hosts",
                        "a.example"),
                Map.of("HEADGATE_RULES_0__WHEN_HOSTS", "b.example", "HEADGATE_RULES_0__WHEN_MISSING", "skip"))) {
            Rule rule = headgate.limit("r").rule();

            assertThat(rule.when()).containsExactly(Condition.any().hosts("b.example"));
            assertThat(rule.whenMissing()).isEqualTo(WhenMissing.SKIP);
        }
    }

    @Test
    void withRedisOffItsVariablesNeedNotBeSet() {
        try (Headgate headgate =
                build(Map.of("headgate.redis.master", "${REDIS_URL}"), Map.of("HEADGATE_REDIS_ENABLED", "false"))) {
            assertThat(headgate.settings().redis()).isNull();
        }
    }

    private static Headgate build(Map<String, String> properties, Map<String, String> variables) {
        var config = new SmallRyeConfigBuilder()
                .addDefaultInterceptors()
                .withSources(
                        new PropertiesConfigSource(properties, "application.properties", 250),
                        new EnvConfigSource(variables, 300))
                .build();
        Headgate.Builder builder = Headgate.builder();
        new ConfigProperties(config).applyTo(builder);
        return builder.build();
    }
}
