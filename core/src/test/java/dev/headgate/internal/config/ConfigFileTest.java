package dev.headgate.internal.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.internal.rule.LayeredRules;
import dev.headgate.rule.Rule;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigFileTest {
    static final String CLEAN = """
            region: eu # München
            trustedProxies: [10.0.0.0/8, 1:2:3:4:5:6:7:8, "::1"]
            dimensions:
              tenant: header:X-Tenant
            redis:
              master: redis://127.0.0.1:6379
              namespace: shop
              maxWait: 20ms
            rules:
              - name: per-user
                paths: [/api/*]
                methods: [GET, POST]
                limit: 1000
                per: 1m
                by: [user, header:X-Device]
                whenMissing: skip
                algorithm: token-bucket
            """;

    static List<Rule> rules(ConfigFile file) {
        return List.copyOf(new LayeredRules()
                .replace(LayeredRules.Layer.FILE, file.rules())
                .all());
    }

    @Test
    void aCleanFileIsReadAsWritten() {
        ConfigFile file = ConfigFile.parse(CLEAN, "f");
        Settings settings = file.settings();
        assertThat(settings.region()).isEqualTo("eu");
        assertThat(settings.trustedProxies()).containsExactly("10.0.0.0/8", "1:2:3:4:5:6:7:8", "::1");
        assertThat(settings.dimensions())
                .isEqualTo(Map.of("user", "principal", "api-key", "header:X-API-Key", "tenant", "header:X-Tenant"));
        assertThat(settings.redis().maxWait()).hasMillis(20);
        assertThat(rules(file))
                .singleElement()
                .hasToString("{name: per-user, limit: 1000, per: 1m,"
                        + " by: [user, header:x-device], whenMissing: skip, algorithm: token-bucket, paths: [/api/*],"
                        + " methods: [GET, POST]}");
    }

    @Test
    void theBoundOnBlockedThreadsIs128UnlessItIsSet() {
        Settings set = ConfigFile.parse(CLEAN + "maxBlockedThreads: 20", "f").settings();

        assertThat(ConfigFile.parse(CLEAN, "f").settings().maxBlockedThreads()).isEqualTo(128);
        assertThat(set.maxBlockedThreads()).isEqualTo(20);
        assertThat(set.toBuilder().build().maxBlockedThreads()).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limit: 1000          | limit: "1000"
            limit: 1000          | Limit :   ' 1000 '
            limit: 1000          | limit: 1,000
            limit: 1000          | limit: 1_000
            limit: 1000          | limit: 1e3
            limit: 1000          | limit: 1000.0
            limit: 1000          | limit: ${NOT_SET_ANYWHERE:-1000}
            per: 1m              | PER: 1 Minute
            per: 1m              | per: PT1M
            whenMissing: skip    | when_missing: SKIP
            token-bucket         | TOKEN_BUCKET
            token-bucket         | Token Bucket
            [GET, POST]          | get, post
            [/api/*]             | /api/*
            [user, header:X-Device] | [User, header: x-device]
            trustedProxies       | trusted-proxies
            tenant: header:      | Tenant: Header:
            redis://127.0.0.1:6379 | REDIS://127.0.0.1/
            """)
    void anotherWayOfTypingGivesTheSameResult(String clean, String typed) {
        assertThat(CLEAN).contains(clean);
        assertSameAsClean(CLEAN.replace(clean, typed).getBytes(UTF_8));
    }

    @Test
    void anotherWayOfSavingGivesTheSameResult() {
        assertSameAsClean(("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_8));
        assertSameAsClean(CLEAN.replace("\n", "\r").getBytes(UTF_8));
        assertSameAsClean(CLEAN.getBytes(UTF_16));
        assertSameAsClean(CLEAN.replace("\n", "  \n\n").getBytes(UTF_8));
        assertSameAsClean(CLEAN.replace("\n", "\t\n").getBytes(UTF_8));
        assertSameAsClean(CLEAN.replace("\n", "\n\t\n").getBytes(UTF_8));
        assertSameAsClean(CLEAN.strip().getBytes(UTF_8));
        assertSameAsClean(("---\n" + CLEAN + "---\n").getBytes(UTF_8));
        assertThatThrownBy(() -> read(CLEAN.getBytes(ISO_8859_1))).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void aFileWithNothingInItMeansTheDefaults() {
        for (String text : List.of("", "# later\n", "rules:\ndimensions:\ntrustedProxies:\n")) {
            assertThat(ConfigFile.parse(text, "f")).isEqualTo(ConfigFile.empty());
        }
    }

    @Test
    void aVariableStaysOneValueWhateverItHolds() {
        String awkward = " a: b # c\nregion: us ${OTHER} $1 \\";
        RedisSettings redis = ConfigFile.parse("""
                redis:
                  namespace: shop-${STAGE:-dev}
                  master: redis://${HOST}:7000
                  replica: ${REPLICA:-}
                  username: $${literal}
                  password: ${SECRET}
                """, "f", Map.of("SECRET", awkward, "HOST", "redis_1", "STAGE", ""))
                .settings()
                .redis();
        assertThat(redis.password()).isEqualTo(awkward);
        assertThat(redis.username()).isEqualTo("${literal}");
        assertThat(redis.master()).isEqualTo("redis://redis_1:7000");
        assertThat(redis.namespace()).isEqualTo("shop-dev");
        assertThat(redis.replica()).isNull();
    }

    @Test
    void aVariableSwitchesRedisOffAndThenNoOtherIsNeeded() {
        Function<Map<String, String>, RedisSettings> redis =
                variables -> ConfigFile.parse("""
                redis:
                  master: ${URL:-}
                  password: ${SECRET}
                  namespace: shop
                  enabled: ${ON:-}
                """, "f", variables).settings().redis();

        assertThat(redis.apply(Map.of("ON", "false"))).isNull();
        assertThat(redis.apply(Map.of("ON", "Off", "URL", "redis://host"))).isNull();
        assertThat(redis.apply(Map.of("URL", "redis://host", "SECRET", "s")).master())
                .isEqualTo("redis://host:6379");
        // An address that has gone missing in production must not turn each node into a fleet of its own.
        assertThatThrownBy(() -> redis.apply(Map.of("SECRET", "s"))).hasMessageContaining("set enabled: false");
        assertThatThrownBy(() -> redis.apply(Map.of("ON", "flase")))
                .hasMessageContainingAll("line 5", "enabled", "'false'");
        assertThatThrownBy(() -> ConfigFile.parse("redis: {enabled: false, mastr: x}", "f"))
                .hasMessageContaining("'master'");
    }

    @Test
    void anApplicationsDimensionIsTheSameInAnyLetterCase() {
        ConfigFile file = ConfigFile.parse(
                "{dimensions: {Team: 'query:team'}, rules: [{name: a, limit: 1, per: 1s, by: TEAM}]}", "f");
        assertThat(file.settings().dimensions())
                .containsKey(rules(file).get(0).by().get(0));
    }

    @Test
    void aRuleCanBorrowAnothersFields() {
        assertThat(rules(ConfigFile.parse("""
                rules:
                  - &base {name: a, limit: 1, per: 1h}
                  - name: b
                    <<: *base
                    limit: 2
                """, "f")))
                .last()
                .isEqualTo(Rule.named("b").limit(2).per("1h").build());
    }

    @Test
    void theNearestMentionOfAFileWins(@TempDir Path folder) throws IOException {
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            assertThat(ConfigFile.discover(null, loader, Map.of(), false)).isEqualTo(ConfigFile.empty());
            for (String name : List.of("headgate", "variable", "property", "parameter")) {
                Files.writeString(folder.resolve(name + ".yaml"), "region: " + name);
            }
            var environment =
                    Map.of("HEADGATE_CONFIG", folder.resolve("variable.yaml").toString());
            assertThat(region(null, loader, Map.of())).isEqualTo("headgate");
            assertThat(region(null, loader, environment)).isEqualTo("variable");
            System.setProperty("headgate.config", "classpath:/property.yaml");
            assertThat(region(" ", loader, environment)).isEqualTo("property");
            assertThat(region("classpath:parameter.yaml", loader, environment)).isEqualTo("parameter");
            assertThatThrownBy(() -> region("gone.yaml", loader, environment))
                    .hasMessageStartingWith("gone.yaml: there is no such file");
        } finally {
            System.clearProperty("headgate.config");
        }
    }

    private static String region(String location, ClassLoader loader, Map<String, String> environment) {
        return ConfigFile.discover(location, loader, environment, false)
                .settings()
                .region();
    }

    private static ConfigFile read(byte[] bytes) {
        return ConfigFile.read(new ConfigSource(() -> new ByteArrayInputStream(bytes), "f", null, false), false);
    }

    private static void assertSameAsClean(byte[] bytes) {
        ConfigFile clean = ConfigFile.parse(CLEAN, "f");
        ConfigFile file = read(bytes);
        assertThat(file.settings()).isEqualTo(clean.settings());
        assertThat(rules(file)).isEqualTo(rules(clean));
    }
}
