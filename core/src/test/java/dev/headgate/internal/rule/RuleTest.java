package dev.headgate.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.By;
import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.OnFailure;
import dev.headgate.annotations.Scope;
import dev.headgate.rule.ConfigException;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import java.time.Duration;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RuleTest {
    private static RuleBuilder rule() {
        return Rule.named("r").limit(200).per("1m");
    }

    @Test
    void defaultsFollowTheFieldsThatWereGiven() {
        assertThat(rule().build().onFailure()).isEqualTo(OnFailure.LOCAL);
        assertThat(rule().consistency(Consistency.EXACT).build().onFailure()).isEqualTo(OnFailure.DENY);
        assertThat(rule().algorithm(Algorithm.TOKEN_BUCKET).build().burst()).isEqualTo(200);
        assertThat(Rule.named("c")
                        .limit(2)
                        .algorithm(Algorithm.CONCURRENCY)
                        .build()
                        .per())
                .hasMinutes(10);
    }

    @Test
    void spellingDoesNotMakeRulesDiffer() {
        assertThat(rule().by("API_KEY", "Header: X-Device")
                        .tolerance("5 %")
                        .per(Duration.ofSeconds(60))
                        .build())
                .isEqualTo(rule().by(By.API_KEY, "header:x-device").build())
                .isNotEqualTo(rule().by("header:x-device", By.API_KEY).build());
    }

    @Test
    void paceBecomesASecondRuleWithItsShareOfEachLimitAndNoBan() {
        Rule paced = ResolvedRule.of(rule().by(By.USER)
                        .pace("10s")
                        .planLimit("pro", 600)
                        .ban("1h")
                        .build())
                .expand()
                .get(1);
        assertThat(paced.name()).isEqualTo("r:pace");
        assertThat(paced.limit()).isEqualTo(34);
        assertThat(paced.per()).hasSeconds(10);
        assertThat(paced.planLimits()).containsEntry("pro", 100L);
        assertThat(paced.ban()).isZero();
        assertThat(paced.pace()).isNull();
    }

    @Test
    void theLargestPacedRuleNeitherOverflowsNorOutgrowsItsName() {
        Rule paced = ResolvedRule.of(Rule.named("n".repeat(200))
                        .limit(2_000_000_000)
                        .per("366d")
                        .pace("183d")
                        .build())
                .expand()
                .get(1);
        assertThat(paced.limit()).isEqualTo(1_000_000_000);
        assertThat(paced.name()).hasSize(200).endsWith(":pace");
    }

    @Test
    void aLimitOfZeroLeavesNoBurst() {
        assertThat(rule().algorithm(Algorithm.TOKEN_BUCKET)
                        .burst(10)
                        .limit(0)
                        .build()
                        .burst())
                .isZero();
    }

    @Test
    void keysStayOutOfLogs() {
        assertThat(rule().by(By.API_KEY)
                        .keyLimit("sk-1", 5)
                        .exemptKeys("sk-2")
                        .build()
                        .toString())
                .contains("limit: 200", "per: 1m")
                .doesNotContain("sk-");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void nonsenseIsRefusedWithFieldAndCause(String message, UnaryOperator<RuleBuilder> change) {
        assertThatThrownBy(() -> change.apply(rule()).build())
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    static Stream<Arguments> nonsenseIsRefusedWithFieldAndCause() {
        return Stream.of(
                row("rule 'r': limit: must be between 0 and 2,000,000,000, but is '-1'", r -> r.limit(-1)),
                row("limit: must be between", r -> r.limit(2_000_000_001)),
                row("limit: is missing", r -> Rule.named("r").per("1m")),
                row("per: is missing", r -> Rule.named("r").limit(1)),
                row("per: must be at least 1ms", r -> r.per(Duration.ZERO)),
                row("name: must be 1 to 200 printable ASCII characters, but is 'a<U+000A>b'", r -> Rule.named("a\nb")),
                row("name: the ending :pace", r -> Rule.named("r:pace")),
                row("burst: needs the algorithm token-bucket", r -> r.burst(5)),
                row(
                        "burst: must be at least 1",
                        r -> r.algorithm(Algorithm.TOKEN_BUCKET).burst(0)),
                row("cost: 201 is above the limit of 200", r -> r.cost(201)),
                row(
                        "cost: 6 is above the burst of 5",
                        r -> r.algorithm(Algorithm.TOKEN_BUCKET).burst(5).cost(6)),
                row("pace: 1m must be shorter than per", r -> r.pace("60s")),
                row(
                        "pace: allows 4 in 1s, which is below the cost of 5",
                        r -> r.pace("1s").cost(5)),
                row(
                        "pace: does not apply to concurrency",
                        r -> r.algorithm(Algorithm.CONCURRENCY).pace("1s")),
                row(
                        "count: does not apply",
                        r -> r.algorithm(Algorithm.CONCURRENCY).count(Count.FAILURES)),
                row(
                        "consistency: exact asks the master",
                        r -> r.scope(Scope.NODE).consistency(Consistency.EXACT)),
                row("tolerance: '5' is ambiguous", r -> r.tolerance("5")),
                row("tolerance: must be between", r -> r.tolerance(1.5)),
                row("tolerance: must be between", r -> r.tolerance(Double.NaN)),
                row("overrides.keys: names keys", r -> r.keyLimit("acme", 1)),
                row("overrides.plans: must be between", r -> r.planLimit("pro", -1)),
                row(
                        "exempt.keys: each key needs 2 parts",
                        r -> r.by(By.TENANT, By.USER).exemptKeys("acme")),
                row("exempt.ranges: '010.0.0.1' is not an address", r -> r.exemptRanges("010.0.0.1")),
                row("exempt.ranges: '10.0.0.0/33' is not an address", r -> r.exemptRanges("10.0.0.0/33")),
                row("exempt.ranges: 'localhost' is not an address", r -> r.exemptRanges("localhost")),
                row("write 10.0.0.0/8 for the range, or 10.1.2.3 for one", r -> r.exemptRanges("10.1.2.3/8")),
                row("by: 'header:' needs a valid name", r -> r.by(By.HEADER)),
                row(
                        "by: path:id needs {id} in the path '/users/*'",
                        r -> r.by("path:id").paths("/users/*")),
                row(
                        "methods: unknown method 'PSOT'; did you mean 'POST'?",
                        r -> r.paths("/*").methods("psot")),
                row("methods: needs paths", r -> r.methods("GET")));
    }

    private static Arguments row(String message, UnaryOperator<RuleBuilder> change) {
        return arguments(message, change);
    }
}
