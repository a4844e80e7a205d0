package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.admitted;
import static dev.headgate.internal.engine.OneNode.call;
import static dev.headgate.internal.engine.OneNode.perUser;
import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.Algorithm;
import dev.headgate.annotations.Mode;
import dev.headgate.decision.Decision;
import dev.headgate.internal.window.Counter;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A spent key is rejected on the word of its last refusal, which must never outlast the truth. */
class SpentTest {
    private final OneNode node = new OneNode();
    private final Caller limiter = node.limiter(perUser("r", 2));
    private Decision first;

    @BeforeEach
    void spend() {
        first = call(limiter, "u");
        node.advanceSeconds(1);
        assertThat(admitted(3, limiter, "u")).isEqualTo(1);
    }

    @Test
    void aFloodIsCountedAndToldTheTimeThatIsLeft() {
        Counter counter = Objects.requireNonNull(limiter.table.find("u"));
        long until = counter.spentUntil();
        node.advanceSeconds(2);

        assertThat(call(limiter, "u").retryAfter()).hasSeconds(57);
        assertThat(counter.spentUntil()).isEqualTo(until).isPositive();
        assertThat(node.tally("r").count(Tally.Event.REJECTED)).isEqualTo(3);
    }

    @Test
    void roomComesBackOnTime() {
        node.clock.advance(Duration.ofSeconds(59).minusMillis(1));
        assertThat(admitted(2, limiter, "u")).isZero();
        node.clock.advance(Duration.ofMillis(1));
        assertThat(admitted(2, limiter, "u")).isEqualTo(1);
    }

    @Test
    void aRefundMakesRoomAtOnce() {
        first.refund();
        assertThat(admitted(3, limiter, "u")).isEqualTo(1);
    }

    @Test
    void aResetMakesRoomAtOnce() {
        var _ = limiter.reset("u");
        assertThat(admitted(3, limiter, "u")).isEqualTo(2);
    }

    @Test
    void aRaisedLimitMakesRoomAtOnce() {
        assertThat(admitted(9, node.limiter(perUser("r", 5)), "u")).isEqualTo(3);
    }

    @Test
    void anotherCostGetsItsOwnAnswer() {
        assertThat(limiter.acquire("u", 2).retryAfter()).hasSeconds(60);
        assertThat(call(limiter, "u").retryAfter()).hasSeconds(59);
        assertThat(limiter.acquire("u", 0).allowed()).isTrue();
    }

    @Test
    void aRuleThatTurnsShadowLetsTheKeyThrough() {
        assertThat(admitted(3, node.limiter(perUser("r", 2).mode(Mode.SHADOW)), "u"))
                .isEqualTo(3);
    }

    @Test
    void aRuleThatGainsABanBansTheKey() {
        Caller banning = node.limiter(perUser("r", 2).ban("1h"));
        assertThat(call(banning, "u").retryAfter()).hasHours(1);
        node.advanceSeconds(600);
        assertThat(call(banning, "u").retryAfter()).hasMinutes(50);
    }

    @Test
    void aBucketThatFillsFasterSaysSoAtOnce() {
        var bucket = perUser("bucket", 1).algorithm(Algorithm.TOKEN_BUCKET).burst(2);
        admitted(4, node.limiter(bucket), "u");
        assertThat(call(node.limiter(bucket.limit(60)), "u").retryAfter()).hasSeconds(1);
    }

    @Test
    void theOtherRulesOfAChainAreNeitherChargedNorLeftLocked() {
        var chain = node.chain(perUser("tenant", 10).by("tenant"), perUser("r", 2));
        assertThat(admitted(3, () -> chain.decide(Map.of("tenant", "t", "user", "u"))))
                .isZero();
        assertThat(chain.decide(Map.of("tenant", "t", "user", "other")).remaining(0))
                .isEqualTo(9);
    }
}
