package dev.headgate.internal.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A key means the same to a look-up, a reset, a block, an override and a search, as it is sent and as it is shown. */
class OddKeysTest extends OneNode {
    static Stream<String> values() {
        return Stream.of(
                "auth0|5f7c",
                "samlp|corp|ada@example.com",
                "|leading",
                "trailing|",
                "a||b",
                "CORP\\debbie",
                "CORP\\1234",
                "\\",
                "zoë 😀 $1",
                "two\nlines",
                "long|" + "x".repeat(80));
    }

    @ParameterizedTest
    @MethodSource("values")
    void anOperatorNamesAKeyAsItIsSentOrShown(String value) {
        var operations = headgate.operations();
        for (String rule : List.of("api", "partner")) {
            String shown = operations.usage(rule, value).key();
            for (String typed : List.of(value, shown)) {
                assertThat(operations.usage(rule, typed).key()).isEqualTo(shown);
                assertThat(admitted(rule, value, 2)).isEqualTo(2);
                assertThat(operations.usage(rule, typed).used()).isEqualTo(2);
                assertThat(operations.keysLike(typed).test(rule, shown)).isTrue();
                assertThat(operations.keysLike(typed).test(rule, "auth0")).isFalse();

                governance.reset(ALICE, rule, typed);
                assertThat(operations.usage(rule, typed).used()).isZero();
                governance.blockKey(ALICE, rule, typed, Duration.ofHours(1));
                assertThat(admitted(rule, value, 1)).isZero();
                governance.liftKey(ALICE, rule, typed);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("values")
    void anOverrideNamesAKeyAsItIsSentOrShown(String value) {
        for (String written :
                List.of(value, headgate.operations().usage("api", value).key())) {
            governance.reset(ALICE, "api", value);
            publish("{name: api, overrides: {keys: {%s: 13}}}".formatted(Json.write(written)), 100);
            assertThat(admitted("api", value, 20)).isEqualTo(13);
        }
    }

    @Test
    void aLimitIsSetForTheKeyThatIsShown() {
        publish("{name: pair, limit: 1, per: 1h, by: [user, tenant], exempt: {keys: ['a\\007cb|*']}}", 100);
        governance.setLimit(ALICE, "pair", "auth0\\007c5f7c|acme", 7L);
        assertThat(headgate.limit("pair")
                        .tryAcquire(List.of("auth0|5f7c", "acme"), 7)
                        .allowed())
                .isTrue();
        assertThatThrownBy(() -> governance.setLimit(ALICE, "pair", "a\\007cb|acme", 7L))
                .hasMessageContaining("is exempt");
    }

    @Test
    void anEscapedStarIsOneKeyAndNoWildcard() {
        publish("{name: api, overrides: {keys: {'\\002a': 13}}}", 100);
        assertThat(admitted("api", "*", 20)).isEqualTo(13);
        assertThat(admitted("api", "bob", 20)).isEqualTo(10);
    }

    @Test
    void aBarBesideAnAddressBelongsToTheOtherPart() {
        publish(
                "{name: pair, limit: 1, per: 1h, by: [user, ip], overrides: {keys: {'auth0|5f7c|10.0.0.0/8': 7}}}",
                100);
        headgate.limit("pair").tryAcquire(List.of("auth0|5f7c", "10.0.0.1"), 1);
        var usage = headgate.operations().usage("pair", "auth0|5f7c|10.0.0.1");
        assertThat(List.of(usage.used(), usage.limit())).containsExactly(1L, 7L);
    }

    @Test
    void aResetThatCouldMeanAnotherKeyIsRefused() {
        publish("{name: pair, limit: 1, per: 1h, by: [user, tenant]}", 100);
        assertThatThrownBy(() -> governance.reset(ALICE, "pair", "auth0|5f7c|acme"))
                .hasMessageContaining("write a | within a part as \\007c");
        assertThatThrownBy(() -> governance.reset(ALICE, "pair", "acme")).hasMessageContaining("one part for each");
        headgate.limit("pair").tryAcquire(List.of("auth0|5f7c", "acme"), 1);
        assertThat(headgate.operations().usage("pair", "auth0\\007c5f7c|acme").used())
                .isOne();
    }

    @Test
    void anAddressFindsTheKeysThatHoldIt() {
        var search = headgate.operations().keysLike("2001:DB8:0:0:1:2:3:4");
        assertThat(List.of("2001:db8::/64", "2001:db8::/48", "alice|2001:db8::/64", "|2001:db8::/64"))
                .allMatch(key -> search.test("a rule that is gone", key));
        assertThat(List.of("2001:db8:0:1::/64", "10.0.0.1", "alice", "")).noneMatch(key -> search.test("api", key));
    }
}
