package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.annotations.Consistency;
import dev.headgate.annotations.WhenMissing;
import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChainTest {
    private static final Map<String, String> ANN = Map.of("ip", "10.0.0.1", "tenant", "t", "user", "ann");

    private final OneNode node = new OneNode();

    @Test
    void rulesRunCheapestFirstAndCoarseBeforeFine() {
        var chain = node.chain(
                perUser("exact", 1).by("region").consistency(Consistency.EXACT),
                perUser("account", 9).by("account"),
                perUser("user", 9),
                perUser("pair", 999).by("tenant", "ip"),
                perUser("ip", 9).by("ip"),
                perUser("tenant", 99).by("tenant"),
                perUser("user", 9),
                Rule.named("site").limit(1).per("1m"));
        assertThat(chain.chain().rules())
                .extracting(Rule::name)
                .containsExactly("site", "tenant", "ip", "pair", "user", "account", "exact");
    }

    @Test
    void aRejectionReadsAndTracksNothingFurtherDown() {
        var chain = node.chain(
                perUser("ip", 1).by("ip"), perUser("account", 9).by("account").costFunction("rows"));
        chain.decide(Map.of("ip", "x", "account", "a", "rows", "1"));
        node.reads.clear();
        Decision second = chain.decide(Map.of("ip", "x", "account", "b", "rows", "1"));
        assertThat(second.rejectedBy().name()).isEqualTo("ip");
        assertThat(node.reads).containsExactly("ip");
        assertThat(node.engine.trackedKeys()).isEqualTo(2);
    }

    @Test
    void ofSeveralSpentRulesTheLongestWaitIsTold() {
        var chain = node.chain(
                perUser("second", 2).per("1s"),
                perUser("minute", 2),
                perUser("day", 9).per("1d"));
        Decision third =
                Stream.generate(() -> chain.decide(ANN)).limit(3).toList().get(2);
        assertThat(third.rejectedBy().name()).isEqualTo("minute");
        node.clock.advance(third.retryAfter());
        assertThat(chain.decide(ANN).allowed()).isTrue();
    }

    @Test
    void aRejectedUserTakesNothingFromTheTenant() {
        var chain = node.chain(perUser("tenant", 10).by("tenant"), perUser("user", 3));
        assertThat(admitted(100, () -> chain.decide(ANN))).isEqualTo(3);
        Decision other = chain.decide(Map.of("tenant", "t", "user", "bob"));
        assertThat(other.remaining(0)).isEqualTo(6);
        assertThat(other.remaining(1)).isEqualTo(2);
        assertThat(node.tally("tenant").allowed()).isEqualTo(4);
        assertThat(node.tally("tenant").count(Tally.Event.REJECTED)).isZero();
    }

    @Test
    void aResolverThatThrowsChargesNothing() {
        var chain = node.chain(perUser("user", 1), perUser("rows", 9).costFunction("rows"));
        assertThatThrownBy(() -> chain.decide(ANN)).isInstanceOf(NumberFormatException.class);
        assertThat(chain.decide(Map.of("user", "ann", "rows", "1")).allowed()).isTrue();
    }

    @Test
    void chainsShareTheCountersOfARuleAndOfNoOther() {
        assertThat(Stream.of("r", "r", "s")
                        .map(name -> node.chain(perUser(name, 1)).decide(ANN).allowed()))
                .containsExactly(true, false, true);
    }

    @Test
    void aMissingKeyCountsByAddressApartFromRealKeys() {
        var chain = node.chain(perUser("r", 1));
        assertThat(Stream.of(
                                Map.of("ip", "10.0.0.1"),
                                Map.of("ip", "10.0.0.1", "user", ""),
                                Map.of("ip", "10.0.0.2"),
                                Map.of("user", "10.0.0.1"),
                                Map.of("user", "|10.0.0.1"))
                        .map(request -> chain.decide(request).allowed()))
                .containsExactly(true, false, true, true, true);
    }

    @Test
    void aMissingKeyCanSkipTheRuleOrRejectTheRequest() {
        var skipping = node.chain(perUser("skip", 0).whenMissing(WhenMissing.SKIP));
        var site = Rule.named("site").limit(1).per("1m");
        var rejecting = node.chain(site, perUser("reject", 9).whenMissing(WhenMissing.REJECT));
        assertThat(skipping.decide(Map.of()).allowed()).isTrue();
        assertThat(rejecting.decide(Map.of()).outcome()).isEqualTo(Outcome.MISSING_KEY);
        assertThat(rejecting.decide(ANN).allowed()).isTrue();
    }

    @Test
    void aKeysOverrideWinsOverItsPlans() {
        var chain = node.chain(
                perUser("r", 1).planLimit("pro", 3).keyLimit("vip", 5).keyLimit("spammer", 0));
        assertThat(Stream.of(
                                Map.of("user", "a"),
                                Map.of("user", "b", "plan", "unheard-of"),
                                Map.of("user", "c", "plan", "pro"),
                                Map.of("user", "vip", "plan", "pro"),
                                Map.of("user", "spammer", "plan", "pro"))
                        .map(request -> admitted(9, () -> chain.decide(request))))
                .containsExactly(1L, 1L, 3L, 5L, 0L);
    }

    @Test
    void anUpgradeAppliesAtOnceAndKeepsTheUsage() {
        var chain = node.chain(perUser("r", 1).planLimit("pro", 3));
        chain.decide(ANN);
        assertThat(admitted(9, () -> chain.decide(Map.of("user", "ann", "plan", "pro"))))
                .isEqualTo(2);
    }

    @Test
    void exemptKeysAndAddressesAreLeftAloneByThatRuleOnly() {
        var chain = node.chain(
                perUser("r", 0).exemptKeys("monitor").exemptRanges("10.0.0.1"),
                Rule.named("site").limit(3).per("1m"));
        assertThat(chain.decide(Map.of("user", "bob")).allowed()).isFalse();
        assertThat(chain.decide(Map.of("user", "monitor")).allowed()).isTrue();
        assertThat(admitted(9, () -> chain.decide(ANN))).isEqualTo(2);
    }
}
