package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.window.Keys;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeysTest {
    private final OneNode node = new OneNode();

    @ParameterizedTest
    @ValueSource(strings = {"ADMIN", "admin ", " Admin\t", "admin\u00a0", "\uff41dmin", "adm\u0131n"})
    void foldingMakesSpellingsOneKey(String spelling) {
        Caller folding = node.limiter(perUser("folding", 1).fold(true));
        Caller plain = node.limiter(perUser("plain", 1));
        call(folding, "admin");
        call(plain, "admin");
        assertThat(call(folding, spelling).allowed()).isFalse();
        assertThat(call(plain, spelling).allowed()).isTrue();
    }

    @Test
    void overridesMeetFoldedSecretAndLongKeys() {
        String lengthy = "k".repeat(150);
        Caller limiter = node.limiter(
                perUser("r", 1).by("api-key").fold(true).keyLimit("Gold", 3).keyLimit(lengthy, 2));
        assertThat(admitted(9, limiter, "GOLD ")).isEqualTo(3);
        assertThat(admitted(9, limiter, lengthy)).isEqualTo(2);
        assertThat(admitted(9, limiter, lengthy + "x")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "api-key",
                "cookie:id",
                "header:Authorization",
                "query:access_token",
                "path:token",
                "session",
                "customer"
            })
    void secretsAreKeptOnlyAsHashes(String dimension) {
        var format = new KeyFormat(perUser("r", 1).by(dimension).build(), Map.of("customer", "cookie:sid"));
        assertThat(format.part(0, "hunter2")).doesNotContain("hunter2").isNotEqualTo(format.part(0, "hunter3"));
    }

    @Test
    void aLongValueMakesAShortKey() {
        var format = new KeyFormat(perUser("r", 1).build(), Map.of());
        assertThat(format.part(0, "x".repeat(8192))).hasSizeLessThan(KeyFormat.LONGEST_PART);
    }

    @Test
    void thePartsOfAKeyDoNotRunTogether() {
        Caller limiter = node.limiter(perUser("r", 1).by("tenant", "user"));
        assertThat(Stream.of("ab,c", "a,bc", "a|b,c", "a,b|c", "c,ab", "Aa,x", "BB,x", ",x", "x,"))
                .allMatch(parts -> limiter.acquire(parts.split(",", 2), 1).allowed());
    }

    @Property(tries = 300, seed = "1")
    void aKeySurvivesItsTextForm(
            @ForAll @Size(min = 1, max = 4)
                    List<@StringLength(max = 7) @Chars({'a', '0', '|', '\\', '\n', '\u00e9', '\ud83d'}) String> parts) {
        Object key = null;
        for (String part : parts) {
            key = Keys.append(key, part);
        }
        assertThat(Keys.text(key)).doesNotContain("\n");
        assertThat(Keys.parse(Keys.text(key))).isEqualTo(key).hasSameHashCodeAs(key);
    }
}
