package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.rule.Rule;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PoliciesTest {
    @Test
    void clientsThatChooseTheirRulesFillTheTreeOnlyToItsBound() {
        List<Rule> rules = IntStream.range(0, 13)
                .mapToObj(i -> Rule.named("r" + i).limit(1).per("1m").build())
                .toList();
        Policies root = new Policies();
        IntFunction<Policies> list = bits -> IntStream.range(0, 13)
                .filter(i -> ((bits >> i) & 1) == 1)
                .mapToObj(rules::get)
                .reduce(root, (sofar, rule) -> sofar.plus(rule, 1), (a, b) -> b);
        Set<Policies> first = IntStream.range(0, 1 << 13).mapToObj(list).collect(Collectors.toSet());

        assertThat(IntStream.range(0, 1 << 13)
                        .mapToObj(list)
                        .filter(first::contains)
                        .count())
                .isBetween(2_000L, 2_100L);
        assertThat(list.apply(0b1_0000_0000_0001).policyHeader()).isEqualTo("\"r0\";q=1;w=60, \"r12\";q=1;w=60");
    }
}
