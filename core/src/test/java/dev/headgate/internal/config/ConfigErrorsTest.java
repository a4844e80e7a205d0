package dev.headgate.internal.config;

import static dev.headgate.internal.config.ConfigFileTest.CLEAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.internal.syntax.Fuzz;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import java.io.InputStream;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            limit: 1000       | limit: -1           | 13 | rule 'per-user': limit: must be between 0 and
            limit: 1000       | limit: 1.000        | 13 | limit: '1.000' is ambiguous
            limit: 1000       | limit: 1,5          | 13 | limit: '1,5' is not a whole number
            limit: 1000       | limit:              | 13 | limit: has no value
            limit: 1000       | limit: [1]          | 13 | limit: expected one value, but found a list
            limit: 1000       | limt: 1000          | 13 | unknown field 'limt'; did you mean 'limit'?
            limit: 1000       | limit:1000          | 13 | put a space after the colon
            limit: 1000       | limit: ${MOST}      | 13 | limit: the environment variable MOST is not set
            limit: 1000       | limit: ${MOST:5}    | 13 | ${NAME:-default}
            limit: 1000       | mode: shadow        | 10 | limit: is missing
            per: 1m           | per: soon           | 14 | per: 'soon' is not a duration
            per: 1m           | LIMIT: 5            | 14 | 'LIMIT' is given twice, first at headgate.yaml line 13
            name: per-user    | name: “per-user”    | 10 | curly quotes
            whenMissing: skip | whenMissing: skp    | 16 | did you mean 'skip'?
            whenMissing: skip | exempt: [10.0.0.1]  | 16 | exempt: expected 'keys:' or 'ranges:' under it
            whenMissing: skip | scope: local        | 16 | expected one of global, node
            whenMissing: skip | exempt: {keys: 'a, b'} | 16 | exempt.keys: a comma here is ambiguous
            whenMissing: skip | overrides: {plan: {}} | 16 | did you mean 'plans'?
            [/api/*]          | [/users/{id}]       | 11 | put quotes around a value with braces
            [/api/*]          | [*.pdf]             | 11 | put quotes around a value that starts with *
            [/api/*]          | [api]               | 11 | paths: the pattern 'api' must start with /
            `    per`         | `\tper`             | 14 | indent with spaces, not tabs
            `  tenant`        | `\u00a0\u00a0tenant` | 4 | no-break space
            `region: eu # München` | `region:\u00a0eu\\n` | 1 | no-break space
            `region: eu`      | maxBlockedThreads: 0 | 1 | maxBlockedThreads: must be between 1 and
            trustedProxies    | trustedProxy        | 2  | did you mean 'trustedProxies'?
            10.0.0.0/8        | 10.0.0/8            | 2  | trustedProxies: '10.0.0/8' is not an address
            header:X-Tenant   | X-Tenant            | 4  | dimensions.tenant: 'X-Tenant' is not a source
            header:X-Tenant   | header: X-Tenant    | 4  | no space after the source's colon
            tenant:           | ip:                 | 4  | dimensions.ip: is built in
            namespace: shop   | lease: 1m           | 6  | redis: namespace: is missing
            namespace: shop   | namespace: "a{b}"   | 7  | namespace: must be 1 to 64 letters
            redis://127       | 127                 | 6  | master: is not a Redis address
            maxWait: 20ms     | maxWait: 20         | 8  | maxWait: '20' needs a unit
            maxWait: 20ms     | cluster: redis://a  | 6  | give only one of
            rules:            | `---\\nrules:`      | 10 | a second document
            """)
    void anErrorNamesFileLineFieldAndCause(String clean, String typed, int line, String cause) {
        assertThat(CLEAN).contains(clean);
        assertThat(refusal(CLEAN.replace(clean, typed.replace("\\n", "\n"))))
                .hasMessageStartingWith("headgate.yaml line " + line + ": ")
                .hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"10.1.2.3/8, 10.1.2.3", "2001:db8::1, 2001:db8::/64", "2001:DB8:0:0::/64, 2001:db8::/64"})
    void anAddressKeyThatNoRequestCanHaveIsRefused(String key, String counted) {
        String rule = "rules: [{name: r, limit: 1, per: 1m, by: ip, overrides: {keys: {'%s': 9}}}]";
        assertThat(refusal(rule.formatted(key))).hasMessageContainingAll("overrides.keys", "write " + counted + ",");
        assertThat(Rule.named("r")
                        .limit(1)
                        .per("1m")
                        .by("ip")
                        .keyLimit(counted, 9)
                        .build()
                        .keyLimits())
                .containsKey(counted);
    }

    @Test
    void twoRulesOfOneNameAreRefused() {
        assertThat(refusal(CLEAN + "  - {name: per-user, limit: 1}"))
                .hasMessageContainingAll("line 18", "already used at headgate.yaml line 10");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis: redis://u:hunter2@host",
                "redis: {master: 'redis://u:hunter2 @host'}",
                "redis: {master: 'redis://u:hunter2/x@host'}",
                "redis: {master: 'http://u:hunter2@host'}",
                "redis: {password:hunter2}",
                "redis: {password: ab,hunter2}",
                "redis: {pasword: hunter2}",
                "redis:\n  password: *hunter2",
                "redis:\n  password: !hunter2",
                "redis:\n  password: !hunter2!x",
                "redis:\n  password: \"\\Uhunter2x\"",
                "redis:\n  password: hunter2: x",
                "redis:\n  password: [hunter2]",
                "redis:\n  password: 'hunter2",
                "redis:\n  password: a${hunter2"
            })
    void aPasswordIsNeverEchoed(String text) {
        assertThat(refusal(text)).hasNoCause().hasMessageNotContaining("hunter2");
    }

    @Test
    void settingsPrintNoPassword() {
        var redis = RedisSettings.builder()
                .namespace("n")
                .master("redis://u:hunter2@host")
                .password("hunter2");
        assertThat(Settings.builder().redis(redis.build()).build().toString())
                .contains("redis://host:6379")
                .doesNotContain("hunter2");
    }

    @Test
    void anEndlessFileIsRefused() {
        var endless = new InputStream() {
            @Override
            public int read() {
                return '#';
            }

            @Override
            public int read(byte[] into, int offset, int length) {
                return length;
            }
        };
        assertThatThrownBy(() -> new ConfigSource(() -> endless, "f", null, false))
                .hasMessage("f: is larger than the limit of 2 MiB");
    }

    @Test
    void deepNestingAndAliasBombsAreRefused() {
        assertThat(refusal("rules: " + "[".repeat(500_000))).hasMessageContaining("nested more than 16 deep");
        var bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 80; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThat(refusal(bomb.toString())).hasMessageContaining("aliases make the file");
        assertThat(refusal("rules: &self [*self]")).hasMessageContaining("no anchor before it");
    }

    @Property(seed = "4", tries = 3000)
    void aDamagedFileIsReadOrRefusedWithItsPlace(
            @ForAll @IntRange(max = 400) int at, @ForAll @IntRange(max = 12) int cut, @ForAll("noise") String noise) {
        int from = Math.min(at, CLEAN.length());
        String text = CLEAN.substring(0, from) + noise + CLEAN.substring(Math.min(from + cut, CLEAN.length()));
        ConfigException refusal = refusal(text);
        if (refusal != null) {
            assertThat(refusal.getMessage()).startsWith("headgate.yaml line ").hasLineCount(1);
        }
    }

    @Provide
    Arbitrary<String> noise() {
        return Fuzz.joined(Arbitraries.of(
                "\n",
                " ",
                "\t",
                ": ",
                "- ",
                "[",
                "]",
                "{",
                "}",
                "&a ",
                "*a",
                "<<: ",
                "? ",
                "!",
                "|",
                "\"",
                "'",
                "\\",
                "\\U",
                "${",
                "%",
                "---",
                "FFFFFFFF",
                "null",
                ","));
    }

    private static ConfigException refusal(String text) {
        return catchThrowableOfType(
                ConfigException.class, () -> ConfigFileTest.rules(ConfigFile.parse(text, "headgate.yaml", Map.of())));
    }
}
